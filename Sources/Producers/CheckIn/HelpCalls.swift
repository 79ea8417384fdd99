import Alerts
import People
import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinSupport

/// What the sender of a request for help is told. Each name is a phrase.
enum HelpNews: String {
  case open, taken, closed
  /// Nobody can be reached.
  case nobody
  /// People are being called, and none has taken the request for too long.
  case untaken
}

/// The calls to responders, and what the sender hears of them.
extension Books {
  static let defibrillator = "defibrillator"
  /// Seconds from one push to the responders to the next.
  private static let callInterval = 30.0
  /// Seconds for which responders are called to a request.
  private static let longestCalling = 86400.0
  /// Seconds by which the first call has shown whether the responders' devices still exist.
  private static let firstCallSettled = 15.0
  /// Seconds after which a sender is told that nobody has taken their request.
  private static let patience = 120.0

  struct WaitingRequest {
    let id: Int64
    /// Nil for a device that is nobody's.
    let person: Int64?
    let position: Coordinate?
    /// Whether no call has included it yet.
    let isNew: Bool
  }

  func waitingRequests() throws -> [WaitingRequest] {
    try db.all(
      "SELECT id, who, lat, lon, first_call_id FROM help_requests WHERE state = 'open' AND updated_at > \(now - Self.longestCalling)"
    ) { row in
      WaitingRequest(
        id: row.int64(0), person: Sender.person(who: row.int64(1)),
        position: row.isNull(2) ? nil : row.validCoordinate(2), isNew: row.isNull(4))
    }
  }

  /// Makes sure that responders are called, at once or within the interval.
  func startCalling() throws {
    try db.run(
      """
      INSERT INTO timers VALUES (\(TimerKind.help.name), 0, \(now))
      ON CONFLICT (kind, subject) DO UPDATE SET due_at = {least}(timers.due_at, \(now + Self.callInterval))
      """)
    db.afterCommit(installation.choresAdded)
  }

  /// One push for all requests that nobody has taken, and another after the interval. New requests are emailed too.
  func callResponders() throws {
    let waiting = try waitingRequests()
    guard !waiting.isEmpty else { return }
    try setTimer(.help, for: 0, at: now + Self.callInterval)
    let team = try ResponseTeam(in: self)
    let called = Set(Set(waiting.map(\.person)).flatMap(team.called))
    // Those who seem out of reach are tried all the same, and find the call in their list.
    let addressed = called.union((team.responders + (called.isEmpty ? team.admins : [])).map(\.id))
    guard !addressed.isEmpty else { return }

    var content = Content(phrase: "help.call", kind: "help", ["count": "\(waiting.count)"])
    content.data = ["url": installation.url + "/console#/help", "count": waiting.count]
    content.apple.collapseID = "help"
    if waiting.count == 1 { try addDirections(to: Self.defibrillator, from: waiting[0].position, into: &content) }
    let alert = try tell(Array(addressed), .emergency, content, lifetime: 2 * Self.callInterval)

    let new = waiting.filter(\.isNew).map(\.id)
    guard !new.isEmpty else { return }
    try mail(alert, to: Array(addressed))
    try db.run("UPDATE help_requests SET first_call_id = \(alert.id) WHERE id \(in: new)")
  }

  /// Tells the responders that a request which one of them has taken now says something else.
  func announceNewWords(from sender: Int64?, takenBy taker: String, takerID: String?) throws {
    var people = try ResponseTeam(in: self).called(for: sender)
    if let id = takerID?.cut(at: ":")?.after, let person = ids.row(.person, id) { people.append(person) }
    guard !people.isEmpty else { return }
    var content = Content(phrase: "help.changed", kind: "help_changed", ["name": taker])
    content.data = ["url": installation.url + "/console#/help"]
    try mailThoseWithoutDevice(tell(people, .emergency, content), among: people)
  }

  /// The people who can be reached for a sender: responders or admins, and the sender's own caretakers.
  func peopleCalled(for sender: Int64?) throws -> Set<Int64> {
    try reachableCaretakers(of: sender).union(ResponseTeam(in: self).called(for: sender))
  }

  func reachableCaretakers(of sender: Int64?) throws -> Set<Int64> {
    try reachablePeople(among: sender.map { try installation.hooks.caretakers(self, $0) } ?? [])
  }

  /// Tells the sender of a request that has become open whether anyone is being called, and watches that it stays true.
  func confirmOpening(of request: Int64, to who: Int64, at position: Coordinate?, isAnyoneCalled: Bool) throws {
    try inform(who, of: isAnyoneCalled ? .open : .nobody, at: position)
    guard isAnyoneCalled else { return }
    try setTimer(.helpReach, for: request, at: now + Self.firstCallSettled)
    try setTimer(.helpWait, for: request, at: now + Self.patience)
  }

  /// The handler of `TimerKind.helpReach`. A device or a provider may prove dead only when it is pushed to.
  func checkReach(ofRequest id: Int64) throws {
    guard let who = try sender(ofOpenRequest: id) else { return }
    let sender = Sender.person(who: who)
    if try !peopleCalled(for: sender).isEmpty {
      guard try reachableCaretakers(of: sender).isEmpty else { return }
      let call = try db.number("SELECT first_call_id FROM help_requests WHERE id = \(id)").flatMap(readableAlert)
      guard let call, now >= call.createdAt + Self.firstCallSettled else {
        return try setTimer(.helpReach, for: id, at: now + Self.firstCallSettled / 3)
      }
      guard try !wasAccepted(call.id) else { return }
    }
    try clearTimer(.helpWait, for: id)
    try inform(who, of: .nobody)
  }

  /// The handler of `TimerKind.helpWait`. Whether a provider is down or all are asleep, the sender must not wait on.
  func noteLongWait(ofRequest id: Int64) throws {
    guard let who = try sender(ofOpenRequest: id) else { return }
    try inform(who, of: .untaken)
  }

  private func sender(ofOpenRequest id: Int64) throws -> Int64? {
    try db.number("SELECT who FROM help_requests WHERE id = \(id) AND state = 'open'")
  }

  func inform(_ who: Int64, of news: HelpNews, by responder: String = "", at position: Coordinate? = nil) throws {
    let values = installation.emergencyPhraseValues.merging(["name": responder]) { $1 }
    var content = Content(phrase: "help.\(news)", kind: "help_status", values)
    content.apple.collapseID = "help-status"
    try addDirections(to: Self.defibrillator, from: position, into: &content)
    let audience = Sender.person(who: who).map { Audience(people: [$0]) } ?? Audience(devices: [who])
    var draft = Draft(news == .nobody || news == .untaken ? .urgent : .high, content, to: audience)
    draft.isPersonal = true
    draft.lifetime = 3600
    try publish(draft, by: .system)
  }
}
