import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var responderCalls: ResponderCalls { ResponderCalls(transaction: self) }
}

extension TimerKind<ResponseTeam> {
  /// One timer serves all requests, so its subject is always the lowest id.
  static let responderCall = TimerKind("help")
}

/// Calls the response team until every request for help is taken.
struct ResponderCalls: TransactionScoped {
  /// Seconds from one push to the responders to the next.
  private static let interval = 30.0
  /// Seconds for which responders are called to a request.
  private static let longestCalling = 86400.0

  let transaction: AppTransaction

  private var consoleURL: String { installation.url + "/console#/help" }

  /// The requests to which responders are being called.
  func waitingRequests() throws -> [HelpRequestStore.Summary] {
    try transaction.helpRequests.allOpen(updatedAfter: now - Self.longestCalling)
  }

  /// The people who can be reached for a sender: responders or admins, and the sender's own caretakers.
  func peopleCalled(for sender: Person.ID?) throws -> Set<Person.ID> {
    try reachableCaretakers(of: sender).union(ResponseTeam(in: transaction).called(for: sender))
  }

  func reachableCaretakers(of sender: Person.ID?) throws -> Set<Person.ID> {
    guard let sender else { return [] }
    return try transaction.reachability.byAnyMeans(among: transaction.caretakers(of: sender))
  }

  /// Makes sure that responders are called, at once or within the interval.
  func start() throws {
    try transaction.timers.setIfAbsent(.responderCall, for: .lowest, at: now, atTheLatest: now + Self.interval)
  }

  /// Sends one push for all requests that nobody has taken, and another after the interval. A call that holds a new
  /// request is emailed too.
  func callResponders() throws {
    let waiting = try waitingRequests()
    guard !waiting.isEmpty else { return }
    try transaction.timers.set(.responderCall, for: .lowest, at: now + Self.interval)
    let people = try addressees(for: waiting)
    guard !people.isEmpty else { return }

    var content = Content(
      phrase: "help.call", from: CheckInFeature.phrases, kind: "help", ["count": "\(waiting.count)"])
    content.data = ["url": consoleURL, "count": waiting.count]
    content.apple.collapse(withOwn: "help")
    if waiting.count == 1 {
      try transaction.directions.append(to: &content, wayTo: HelpRequest.nearestPlace, from: waiting[0].position)
    }
    let alert = try transaction.publishing.sendPersonalAlert(
      content, to: Audience(people: people), priority: .emergency, lifetime: 2 * Self.interval)

    let new = waiting.filter { $0.firstCall == nil }.map(\.id)
    guard !new.isEmpty else { return }
    try transaction.letters.send(alert, to: people)
    try transaction.helpRequests.setFirstCall(alert.id, of: new)
  }

  /// Those who seem out of reach are tried all the same, and find the call in their list.
  private func addressees(for requests: [HelpRequestStore.Summary]) throws -> [Person.ID] {
    let team = try ResponseTeam(in: transaction)
    let senders = Set(requests.map(\.sender.person))
    var people = Set(senders.flatMap(team.called))
    if people.isEmpty { people.formUnion(team.admins) }
    people.formUnion(team.responders)
    return Array(people)
  }

  /// Tells the responders that a request which one of them has taken says something else.
  func announceNewText(from sender: Person.ID?, takenBy taker: HelpRequest.Taker) throws {
    var people = try ResponseTeam(in: transaction).called(for: sender)
    if let person = taker.person(ids: ids) { people.append(person) }
    guard !people.isEmpty else { return }
    var content = Content(
      phrase: "help.changed", from: CheckInFeature.phrases, kind: "help_changed", ["name": taker.name])
    content.data = ["url": consoleURL]
    let alert = try transaction.publishing.sendPersonalAlert(
      content, to: Audience(people: people), priority: .emergency)
    try transaction.letters.send(alert, toThoseWithoutPushAmong: people)
  }
}
