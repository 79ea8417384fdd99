import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// A backend's way to publish alerts, with an API key. Never put such a key into an app.
///
/// Each write is tried a few times under one idempotency key, so a lost answer does not double an alert. Give a key of your
/// own to make that hold across restarts of your program.
public struct Publisher: Sendable {
  private typealias Request = Connection.Request

  private struct Forecast: Decodable {
    let recipients: Int
  }

  private static let mostTries = 4
  private static let firstPollInterval = Duration.milliseconds(100)
  private static let longestPollInterval = Duration.seconds(2)

  private let connection: Connection
  private let key: String

  /// - Parameter session: One of your own, for instance to pin a certificate.
  public init(server: URL, key: String, session: URLSession? = nil) {
    connection = Connection(server: server, session: session)
    self.key = key
  }

  /// Returns once the alert is on the server's disk. That does not say that anyone was told: `finish` does.
  public func publish(_ alert: NewAlert, idempotencyKey: String = UUID().uuidString) async throws -> Alert {
    try await send(Request("POST", "alerts", body: alert), idempotencyKey: idempotencyKey)
  }

  /// How many devices an alert would be sent to now. Nothing is sent.
  public func countRecipients(of alert: NewAlert) async throws -> Int {
    let forecast: Forecast = try await send(Request("POST", "alerts", query: ["dry_run": "true"], body: alert))
    return forecast.recipients
  }

  @discardableResult public func update(
    _ id: AlertID, with change: AlertChange, idempotencyKey: String = UUID().uuidString
  )
    async throws -> Alert
  {
    try await send(Request("POST", "alerts", id.rawValue, "updates", body: change), idempotencyKey: idempotencyKey)
  }

  /// Stops what is unsent. Without an all-clear, those who have the alert are told nothing.
  @discardableResult public func cancel(
    _ id: AlertID, allClear: AllClear? = nil, idempotencyKey: String = UUID().uuidString
  )
    async throws -> Alert
  {
    var request = Request("POST", "alerts", id.rawValue, "cancel", body: [String: Bool]())
    if let allClear { request.body = allClear }
    return try await send(request, idempotencyKey: idempotencyKey)
  }

  /// Tells all whom the alert may have reached that it was a mistake.
  @discardableResult public func retract(_ id: AlertID) async throws -> Alert {
    try await send(Request("POST", "alerts", id.rawValue, "cancel", body: ["retract": true]))
  }

  public func alert(_ id: AlertID) async throws -> Alert {
    try await send(Request("GET", "alerts", id.rawValue))
  }

  /// The alert each time that it changes, until it `isFinished`. A scheduled or held one is followed through its wait.
  public func follow(_ id: AlertID) -> AsyncThrowingStream<Alert, any Error> {
    AsyncThrowingStream { continuation in
      let polling = Task {
        do {
          _ = try await poll(id) { continuation.yield($0) }
          continuation.finish()
        } catch {
          continuation.finish(throwing: error)
        }
      }
      continuation.onTermination = { _ in polling.cancel() }
    }
  }

  /// Waits until the alert `isFinished`.
  public func finish(_ id: AlertID) async throws -> Alert {
    try await poll(id) { _ in }
  }

  private func poll(_ id: AlertID, onChange: (Alert) -> Void) async throws -> Alert {
    var last: Alert?
    var interval = Self.firstPollInterval
    while true {
      let current = try await alert(id)
      if current != last { onChange(current) }
      if current.isFinished { return current }
      last = current
      try await Task.sleep(for: interval)
      interval = min(interval * 2, Self.longestPollInterval)
    }
  }

  private func send<Answer: Decodable>(_ wanted: Request, idempotencyKey: String? = nil) async throws -> Answer {
    var request = wanted
    request.idempotencyKey = idempotencyKey
    var backoff = Backoff()
    for _ in 1..<Self.mostTries {
      do {
        return try await connection.send(request, as: key)
      } catch let error as TocsinError where error.isTemporary {
        try await backoff.pause(after: error)
      }
    }
    return try await connection.send(request, as: key)
  }
}
