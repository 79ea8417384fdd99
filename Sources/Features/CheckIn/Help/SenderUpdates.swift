import TocsinFeatureKit
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var senderUpdates: SenderUpdates { SenderUpdates(transaction: self) }
}

extension TimerKind<HelpRequest> {
  static let reachCheck = TimerKind("help reach")
  static let longWait = TimerKind("help wait")
}

/// Tells the sender of a request for help how it stands, so that nobody waits for help that is not coming.
struct SenderUpdates: TransactionScoped {
  /// Seconds by which the first call has shown whether the responders' devices still exist.
  private static let firstCallSettled = 15.0
  /// Seconds after which a first call that has not settled is looked at again.
  private static let recheckDelay = 5.0
  /// Seconds after which a sender is told that nobody has taken their request.
  private static let patience = 120.0
  /// Seconds for which an update is worth delivering.
  private static let lifetime = 3600.0

  let transaction: AppTransaction

  /// - Parameters:
  ///   - position: Adds the way from there to the nearest defibrillator.
  ///   - isFirstAnswer: Whether the sender is also told it at once, by the way that they asked.
  func send(
    _ news: HelpNews, to sender: Respondent, responder: String = "", at position: Coordinate? = nil,
    isFirstAnswer: Bool = false
  ) throws {
    var values = installation.emergencyPhraseValues
    values["name"] = responder
    var content = Content(phrase: news.phrase, from: news.phraseBook, kind: Content.helpStatusKind, values)
    content.breaksQuietHours = true
    if !isFirstAnswer { content.reach = try laterNewsLadder(for: sender) }
    content.apple.collapse(withOwn: "help-status")
    try transaction.directions.append(to: &content, wayTo: HelpRequest.nearestPlace, from: position)
    try transaction.publishing.sendPersonalAlert(
      content, to: sender.audience, priority: news.priority, lifetime: Self.lifetime)
  }

  /// Someone who has asked by a text or a link may have no device, and must still hear that nobody is coming.
  private func laterNewsLadder(for sender: Respondent) throws -> [LadderStep] {
    guard let id = sender.person, let person = try transaction.people.all([id]).first else { return [] }
    let way = try [ContactWay.sms, .email].first { try transaction.addressBook.obstacle(to: person, by: $0) == nil }
    guard let way, try transaction.reachability.byPush(among: [id]).isEmpty else { return [] }
    return [LadderStep(by: way)]
  }

  /// Tells the sender of a request that has become open whether anyone is being called, and watches that it stays true.
  func confirmOpening(of id: HelpRequest.ID, to sender: Respondent, at position: Coordinate?, isAnyoneCalled: Bool)
    throws
  {
    try send(isAnyoneCalled ? .open : .nobody, to: sender, at: position, isFirstAnswer: true)
    guard isAnyoneCalled else { return }
    try transaction.timers.set(.reachCheck, for: id, at: now + Self.firstCallSettled)
    try transaction.timers.set(.longWait, for: id, at: now + Self.patience)
  }

  /// A device or a provider may prove dead only when it is pushed to, so the reach is checked again after the first call.
  func checkReach(of id: HelpRequest.ID) throws {
    guard let request = try openRequest(id) else { return }
    let calls = transaction.responderCalls
    let person = request.sender.person
    if try !calls.peopleCalled(for: person).isEmpty {
      guard try calls.reachableCaretakers(of: person).isEmpty else { return }
      let call = try request.firstCall.flatMap(transaction.alerts.findReadable)
      guard let call, now >= call.createdAt + Self.firstCallSettled else {
        return try transaction.timers.set(.reachCheck, for: id, at: now + Self.recheckDelay)
      }
      guard try !transaction.reachability.wasAccepted(call.id) else { return }
    }
    try transaction.timers.clear(.longWait, for: id)
    try send(.nobody, to: request.sender)
  }

  /// Whether a provider is down or all responders are asleep, the sender must not wait on.
  func reportLongWait(of id: HelpRequest.ID) throws {
    guard let request = try openRequest(id) else { return }
    try send(.untaken, to: request.sender)
  }

  private func openRequest(_ id: HelpRequest.ID) throws -> HelpRequestStore.Summary? {
    guard let request = try transaction.helpRequests.summary(of: id), request.state == .open else { return nil }
    return request
  }
}
