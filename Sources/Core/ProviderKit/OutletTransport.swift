import TocsinStore

/// Hands the messages of one outlet to its server.
package protocol OutletTransport: Sendable {
  var outlet: Outlet { get }
  /// How many messages may be under way at once.
  var concurrency: Int { get }
  /// Seconds that `send` takes at most.
  var timeout: Double { get }
  /// The most seconds until a message that the server has refused is tried again.
  var longestWaitAfterRefusal: Double { get }
  /// Nil if the outlet may send as fast and as much as its server takes.
  var tariff: Tariff? { get }
  /// Completes a message, in the transaction that leases it.
  func prepare(_ message: inout OutgoingMessage, in transaction: AppTransaction) throws
  func send(_ message: OutgoingMessage) async -> Handover
  /// How `tocsin check` tries the server without sending anything. Nil if it cannot be tried.
  var trial: OutletTrial? { get }
}

package struct OutletTrial: Sendable {
  /// The server in words, to start a sentence with.
  package let subject: String
  /// Throws why the server cannot be used.
  package let run: @Sendable () async throws -> Void

  package init(of subject: String, run: @escaping @Sendable () async throws -> Void) {
    self.subject = subject
    self.run = run
  }
}

extension OutletTransport {
  package var tariff: Tariff? { nil }
  package var trial: OutletTrial? { nil }
  package func prepare(_ message: inout OutgoingMessage, in transaction: AppTransaction) throws {}
}

/// How one outlet is doing, as `GET /v1/status` shows it.
package struct OutletAnswer: Encodable, Sendable {
  package var state: String
  @Nullable var waiting: Int?
  @Nullable package var error: String?
  @Nullable var undelivered: Int?

  /// - Parameter status: Nil if the queue cannot be read. Such an outlet sends nothing.
  package init(_ status: OutletStatus?) {
    let isWorking = status != nil && status?.error == nil
    state = isWorking ? "ok" : "failing"
    waiting = status?.waiting
    error = status?.error
    undelivered = status?.undelivered
  }
}
