import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinProviderKit
import TocsinSupport

/// Pushes to an address that no device has. A provider that objects to the address has taken the credential.
final class CredentialTrial: TransportDelegate {
  /// Seconds.
  private static let patience = 20
  private static let tickInterval = 0.05

  private let transport: any Transport
  private let payload: any PreparedPayload
  private let address: Bytes
  private var report: ((sending String?) -> Void)?
  private var isSent = false

  /// Why the provider does not take the credentials. Nil if it does.
  static func trouble(with credentials: any PushCredentials, pushingTo address: Bytes) async throws -> String? {
    let loop = try EventLoop(name: "check")
    let trouble: String? = await withCheckedContinuation { continuation in
      loop.execute {
        let transport = credentials.makeTransport(on: loop, log: .silent)
        CredentialTrial(transport, address: address, now: loop.clock.now, report: continuation.resume).start(on: loop)
      }
    }
    await loop.stop()
    return trouble
  }

  private init(_ transport: any Transport, address: Bytes, now: Instant, report: @escaping (sending String?) -> Void) {
    self.transport = transport
    self.address = address
    self.report = report
    let revision = Revision(.normal, Content(Text(body: "A check of the credential")), expiresAt: now + 60)
    payload = transport.prepare(revision, alertID: "check", language: nil)
  }

  private func start(on loop: EventLoop) {
    transport.delegate = self
    transport.wake()
    loop.after(Double(Self.patience)) { self.finish("No answer came in \(Self.patience) s.") }
    loop.every(Self.tickInterval) { self.advance() }
  }

  private func advance() {
    transport.tick()
    if let trouble = transport.condition.trouble { return finish(trouble) }
    guard !isSent, transport.freeStreams > 0 else { return }
    isSent = payload.send(to: address[...], device: .lowest, postscript: nil, yields: true, ticket: 0)
    transport.flush()
  }

  func transportChanged() {}

  func push(_ ticket: UInt64, ended verdict: Verdict) {
    switch verdict {
    case .accepted, .gone, .unknownToken: finish(nil)
    case .refused: isSent = false
    case .retry(let reason, _), .badMessage(let reason), .failed(let reason): finish("The provider answers \(reason).")
    }
  }

  private func finish(_ trouble: String?) {
    guard let report = exchange(&report, with: nil) else { return }
    transport.close()
    report(trouble)
  }
}
