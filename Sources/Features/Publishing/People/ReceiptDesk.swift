import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// Takes devices' receipts. A fan-out brings one from every phone at once, so all that arrive while a batch is being
/// checked make the next batch: one read checks them, and one write stores them.
///
/// A crowd is answered before that write. A receipt that a crash then loses costs only a text that was not needed.
final class ReceiptDesk: Sendable {
  private struct Waiting: Sendable {
    let alert: Alert.ID
    let device: Device.ID
    let revision: Int?
    /// It gets whether the device is a recipient.
    let continuation: CheckedContinuation<Bool, any Error>
  }

  private struct State {
    var waiting: [Waiting] = []
    var isChecking = false
    /// Those that have been answered, and wait for the write that is under way.
    var unwritten: [PushReceipt] = []
    var isWriting = false
  }

  /// A batch of so many is a crowd.
  private static let smallestCrowd = 16
  /// Beyond so many, even a crowd waits for its write.
  private static let mostUnwritten = 5000

  private let state = Mutex(State())

  var route: Route { Route("POST", "/v1/alerts/{id}/receipt", .device, handler: take) }

  @Sendable private func take(_ request: RequestContext) async throws -> Response {
    let revision = try await request.body(mayBeEmpty: true).only(["revision"])["revision"]?.int(Revision.numbers)
    let alert = try request.id(of: Alert.self)
    guard let device = request.caller.device?.id else { throw Problem.notFound("alert") }
    let isRecipient = try await withCheckedThrowingContinuation { continuation in
      let wasChecking = state.withLock { state in
        state.waiting.append(Waiting(alert: alert, device: device, revision: revision, continuation: continuation))
        return exchange(&state.isChecking, with: true)
      }
      if !wasChecking { Task { await checkBatches(in: request.database, log: request.server.log) } }
    }
    guard isRecipient else { throw Problem.notFound("alert") }
    return .noContent
  }

  private func checkBatches(in database: AppDatabase, log: Log) async {
    while let batch = nextBatch() {
      do {
        let checked = try await database.read { try Self.check(batch, in: $0) }
        let receipts = checked.compactMap { $0 }
        if batch.count >= Self.smallestCrowd, state.withLock({ $0.unwritten.count < Self.mostUnwritten }) {
          writeLater(receipts, to: database, log: log)
        } else {
          try await database.write { try $0.receipts.add(receipts) }
        }
        for (waiting, receipt) in zip(batch, checked) { waiting.continuation.resume(returning: receipt != nil) }
      } catch {
        for waiting in batch { waiting.continuation.resume(throwing: error) }
      }
    }
  }

  private func nextBatch() -> [Waiting]? {
    state.withLock { state in
      state.isChecking = !state.waiting.isEmpty
      return state.isChecking ? exchange(&state.waiting, with: []) : nil
    }
  }

  private func writeLater(_ receipts: [PushReceipt], to database: AppDatabase, log: Log) {
    let wasWriting = state.withLock { state in
      state.unwritten += receipts
      return exchange(&state.isWriting, with: true)
    }
    guard !wasWriting else { return }
    Task {
      while let unwritten = nextUnwritten() {
        do {
          try await database.write { try $0.receipts.add(unwritten) }
        } catch {
          log.warning("Receipts could not be stored", ["count": unwritten.count, "reason": "\(error)"])
        }
      }
    }
  }

  private func nextUnwritten() -> [PushReceipt]? {
    state.withLock { state in
      state.isWriting = !state.unwritten.isEmpty
      return state.isWriting ? exchange(&state.unwritten, with: []) : nil
    }
  }

  private static func check(_ batch: [Waiting], in transaction: AppTransaction) throws -> [PushReceipt?] {
    var revisions: [Alert.ID: [AlertStore.RevisionStart]] = [:]
    for alert in Set(batch.map(\.alert)) {
      revisions[alert] = try transaction.alerts.revisions(of: alert)
    }
    return try batch.map { waiting in
      try transaction.receipts.check(
        from: waiting.device, for: waiting.alert, revision: waiting.revision, among: revisions[waiting.alert] ?? [])
    }
  }
}
