import TocsinSupport

/// Runs an `HTTP2Client` on one loop for an `HTTP2ClientProxy` on another. It sends what the proxy hands it, and reports
/// what has come of it.
final class HTTP2ClientHost: HTTP2ClientDelegate {
  struct Condition: Equatable, Sendable {
    var state = HTTP2ClientState.connecting
    var farewell: Bytes?
    var streamLimit = 0
    var freeStreams = 0
    /// The requests that have arrived from the proxy so far. Later ones are not yet taken off `freeStreams`.
    var requestsArrived = 0
  }

  struct Report: Sendable {
    let condition: Condition
    let ends: [(ticket: UInt64, end: RequestEnd)]
  }

  private let report: @Sendable (Report) -> Void
  private var client: HTTP2Client?
  @exclusivity(unchecked) private var ends: [(ticket: UInt64, end: RequestEnd)] = []
  private var condition = Condition()
  private var reportedCondition = Condition()

  init(report: @escaping @Sendable (Report) -> Void) {
    self.report = report
  }

  func connect(to destination: Destination, on loop: EventLoop) {
    client = HTTP2Client(destination, on: loop, delegate: self)
  }

  /// A parcel that has waited through a freeze of the process is not sent, since it may have been overtaken.
  func send(_ parcel: RequestParcel) {
    // The proxy itself ends the requests of a connection that has closed.
    guard let client else { return }
    let isStale = SystemClock().uptime - parcel.startedAt > HTTP2Client.longestFreeze
    var room = isStale ? 0 : client.freeStreams
    let arrived = parcel.count
    parcel.unpack { fields, body, ticket in
      if room > 0, client.send(fields: fields, body: body, ticket: ticket) {
        room -= 1
      } else {
        ends.append((ticket, .unsent))
      }
    }
    condition.requestsArrived += arrived
    client.flush()
    if !ends.isEmpty { clientChanged() }
  }

  func tick() { client?.tick() }
  func drain() { client?.drain() }
  func close() { client?.close() }

  // MARK: The client's events

  func request(_ ticket: UInt64, ended end: RequestEnd) {
    ends.append((ticket, end))
  }

  func clientChanged() {
    guard let client else { return }
    condition.state = client.state
    condition.farewell = client.farewell
    condition.streamLimit = client.streamLimit
    condition.freeStreams = client.freeStreams
    if client.state.isClosed { self.client = nil }
    guard !ends.isEmpty || condition != reportedCondition else { return }
    reportedCondition = condition
    report(Report(condition: condition, ends: exchange(&ends, with: [])))
  }
}
