import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// Takes devices' receipts. A fan-out brings one from every phone at once, so all that arrive while a batch is being
/// stored make the next batch: one read checks them, and one write stores them.
final class ReceiptDesk: Sendable {
  private struct Waiting: Sendable {
    let alert: Alert.ID
    let device: Device.ID
    let revision: Int?
    /// It gets whether the device is a recipient, once the receipt is on disk.
    let continuation: CheckedContinuation<Bool, any Error>
  }

  private struct State {
    var waiting: [Waiting] = []
    var isStoring = false
  }

  private let state = Mutex(State())

  var route: Route { Route("POST", "/v1/alerts/{id}/receipt", .device, handler: take) }

  @Sendable private func take(_ request: RequestContext) async throws -> Response {
    let revision = try await request.body(mayBeEmpty: true).only(["revision"])["revision"]?.int(1...10_000)
    let alert = try request.id(of: Alert.self)
    guard let device = request.caller.device?.id else { throw Problem.notFound("alert") }
    let isRecipient = try await withCheckedThrowingContinuation { continuation in
      let wasStoring = state.withLock { state in
        state.waiting.append(Waiting(alert: alert, device: device, revision: revision, continuation: continuation))
        return exchange(&state.isStoring, with: true)
      }
      if !wasStoring { Task { await storeBatches(in: request.database) } }
    }
    guard isRecipient else { throw Problem.notFound("alert") }
    return .noContent
  }

  private func storeBatches(in database: AppDatabase) async {
    while let batch = nextBatch() {
      do {
        let receipts = try await database.read { try Self.check(batch, in: $0) }
        try await database.write { try $0.receipts.add(receipts.compactMap { $0 }) }
        for (waiting, receipt) in zip(batch, receipts) { waiting.continuation.resume(returning: receipt != nil) }
      } catch {
        for waiting in batch { waiting.continuation.resume(throwing: error) }
      }
    }
  }

  private func nextBatch() -> [Waiting]? {
    state.withLock { state in
      state.isStoring = !state.waiting.isEmpty
      return state.isStoring ? exchange(&state.waiting, with: []) : nil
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
