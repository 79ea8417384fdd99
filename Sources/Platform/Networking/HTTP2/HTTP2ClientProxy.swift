import TocsinSupport

/// Stands for an HTTP/2 connection whose framing, encryption and socket are on another loop, and so on another core.
///
/// Requests cross in a parcel for each `flush`, in order. Their ends cross back in a report for each turn of that loop.
package final class HTTP2ClientProxy: HTTP2Requester, LoopResource {
  /// Seconds between two ticks of a connection with no open request. Each wakes the other loop.
  private static let idleTickInterval = 0.25

  package private(set) var state = HTTP2ClientState.connecting
  package var farewell: Bytes? { condition.farewell }

  private let loop: EventLoop
  /// The proxy holds its host and its delegate until it closes.
  private var host: LoopBound<HTTP2ClientHost>?
  @exclusivity(unchecked) private var delegate: (any HTTP2ClientDelegate)?
  @exclusivity(unchecked) private var condition = HTTP2ClientHost.Condition()
  @exclusivity(unchecked) private var parcel = RequestParcel()
  @exclusivity(unchecked) private var requestsTaken = 0
  /// The user's ticket of each open request. The host knows a request by its place here.
  @exclusivity(unchecked) private var tickets: [UInt64?] = []
  @exclusivity(unchecked) private var vacantSlots: [Int] = []
  private var tickedAt = 0.0

  /// - Parameters:
  ///   - loop: The loop of the caller and of the delegate.
  ///   - workingLoop: The loop that runs the connection.
  package init(
    _ destination: Destination, on loop: EventLoop, runningOn workingLoop: EventLoop, delegate: any HTTP2ClientDelegate
  ) {
    self.loop = loop
    self.delegate = delegate
    let proxy = LoopBound(self, on: loop)
    let newHost = HTTP2ClientHost { report in
      proxy.execute { $0.take(report) }
    }
    host = LoopBound(newHost, on: workingLoop)
    host?.execute { $0.connect(to: destination, on: workingLoop) }
    loop.register(self)
  }

  package var streamLimit: Int { state == .open ? condition.streamLimit : 0 }

  package var freeStreams: Int {
    guard state == .open else { return 0 }
    let onTheirWay = requestsTaken - condition.requestsArrived
    return max(0, condition.freeStreams - onTheirWay)
  }

  package func send(_ headers: HeaderList, body: Bytes, ticket: UInt64) -> Bool {
    guard state == .open, headers.fields != nil else { return false }
    if vacantSlots.isEmpty {
      vacantSlots.append(tickets.count)
      tickets.append(nil)
    }
    let slot = vacantSlots.removeLast()
    tickets[slot] = ticket
    requestsTaken += 1
    parcel.add(headers, body: body, ticket: UInt64(slot))
    return true
  }

  package func flush() {
    guard parcel.count > 0 else { return }
    let full = exchange(&parcel, with: parcel.emptyOfSameSize())
    host?.execute { $0.send(full) }
  }

  package func tick() {
    let now = loop.clock.uptime
    let isIdle = state == .open && tickets.count == vacantSlots.count
    guard !isIdle || now - tickedAt >= Self.idleTickInterval else { return }
    tickedAt = now
    // Room that was kept for the next burst is given back.
    if isIdle { parcel = RequestParcel() }
    host?.execute { $0.tick() }
  }

  private func take(_ report: HTTP2ClientHost.Report) {
    guard !state.isClosed else { return }
    condition = report.condition
    // A report can have left before the host heard of `drain`.
    if state != .draining || condition.state.isClosed { state = condition.state }
    for (slot, end) in report.ends {
      finish(Int(slot), end)
    }
    if condition.state.isClosed {
      // The host has ended all that reached it, so the rest never left.
      endOpenRequests(as: .unsent)
    } else {
      delegate?.clientChanged()
    }
  }

  @inline(__always) private func finish(_ slot: Int, _ end: RequestEnd) {
    guard let ticket = tickets[slot].take() else { return }
    vacantSlots.append(slot)
    delegate?.request(ticket, ended: end)
  }

  // MARK: Closing

  package func drain() {
    if state == .connecting { return close() }
    guard state == .open else { return }
    flush()
    state = .draining
    host?.execute { $0.drain() }
    loop.later { [self] in delegate?.clientChanged() }
  }

  package func close() {
    guard !state.isClosed else { return }
    state = .closed(reason: nil)
    host?.execute { $0.close() }
    endOpenRequests(as: .lost(reason: "ConnectionLost"))
  }

  /// A delegate would answer the loss with a new connection, which a loop that is stopping cannot make.
  func loopWillStop() {
    delegate = nil
    close()
  }

  private func endOpenRequests(as end: RequestEnd) {
    for slot in tickets.indices { finish(slot, end) }
    host = nil
    loop.unregister(self)
    delegate.take()?.clientChanged()
  }
}
