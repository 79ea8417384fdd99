/// What a device tells the server. Each of these waits on disk while the server cannot be reached, and throws only if the
/// server refuses it for good.
extension DeviceClient {
  /// Bytes of a request for help that the server takes.
  private static let helpTextLimit = 2000

  /// Fixes with no valid position are left out. Up to 5,000 reports wait, and beyond that the oldest are dropped.
  @discardableResult public func report(_ fixes: [Fix]) async throws -> Delivery<Void> {
    try await retrying(courier.send(fixes: fixes.compactMap(\.usable)))
  }

  /// Says that a push has arrived, which can spare its reader a text or a call. It is for a notification service extension,
  /// so it sends nothing else and tries only once. The app sends it later if that fails.
  @discardableResult public func reportArrival(of push: PushStamp) async throws -> Delivery<Void> {
    try await courier.send(.receipt(push.id, revision: push.revision)).map { _ in }
  }

  /// Says that someone has seen an alert, which ends its repeats.
  @discardableResult public func acknowledge(_ alert: AlertID) async throws -> Delivery<Void> {
    try await run(.acknowledgement(alert)).map { _ in }
  }

  /// Answers "Are you safe?". A later answer replaces one that still waits, whose call then throws a `CancellationError` if
  /// it has not returned yet.
  /// - Returns: With a `HelpCall` for the status `help`.
  public func checkIn(_ status: CheckInStatus, to alert: AlertID, at fix: Fix? = nil) async throws -> Delivery<
    HelpCall?
  > {
    try await run(.checkIn(alert, status, fix?.usable))
  }

  /// Calls the responders.
  /// - Parameter text: It is cut to 2,000 bytes.
  public func askForHelp(_ text: String? = nil, at fix: Fix? = nil) async throws -> Delivery<HelpCall> {
    try await call(.help(text: text.map(Self.shortened), fix?.usable))
  }

  /// Calls the caretakers of the device's person.
  public func sos(at fix: Fix? = nil) async throws -> Delivery<HelpCall> {
    try await call(.sos(fix?.usable))
  }

  /// What the server does not have yet, the most urgent first.
  public var waiting: [Errand] { outbox.all.map(\.errand) }

  /// Tries all that waits now. Call it when the app becomes active, and when the network returns.
  @discardableResult public func sendWaiting() async -> Delivery<Void> {
    await retrying(courier.sendWaiting().map(Delivery.waiting) ?? .sent(()))
  }

  /// Drops errands that wait, such as a call for help that is no longer needed.
  public func discardWaiting(where isDropped: @Sendable (Errand) -> Bool) async {
    await courier.discard(where: isDropped)
  }

  private func run(_ errand: Errand) async throws -> Delivery<HelpCall?> {
    try await retrying(courier.send(errand))
  }

  private func call(_ errand: Errand) async throws -> Delivery<HelpCall> {
    switch try await run(errand) {
    case .sent(let call?): return .sent(call)
    case .sent(nil): throw TocsinError.unreachable("Its answer does not say who was called.")
    case .waiting(let reason): return .waiting(reason)
    }
  }

  /// Starts the retries if this has to wait, or if an earlier launch or an extension has left something.
  private func retrying<Answer>(_ delivery: Delivery<Answer>) async -> Delivery<Answer> {
    if case .waiting(let reason) = delivery {
      await courier.keepTrying(after: reason)
    } else if !outbox.isEmpty {
      await courier.keepTrying(after: nil)
    }
    return delivery
  }

  private static func shortened(_ text: String) -> String {
    var room = helpTextLimit
    let kept = text.prefix { character in
      room -= character.utf8.count
      return room >= 0
    }
    return String(kept.filter { $0 != "\0" })
  }
}
