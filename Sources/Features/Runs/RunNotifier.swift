import TocsinFeatureKit
import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinWording

/// Sends the personal alerts about a run, to its runner and to their contact.
struct RunNotifier: TransactionScoped {
  /// Each name is a part of the keys of its phrases, and of its alert's kind.
  enum ContactNews: String {
    case overdue, still, moving, back

    /// Only a warning is urgent, and says where the runner was last.
    var isWarning: Bool { self == .overdue || self == .still }
  }

  /// Each name is a part of the keys of its phrases, and of its alert's collapse id.
  private enum RunnerNews: String {
    case split, finished, longest, fastest

    var priority: Priority { self == .finished ? .low : .normal }
    var alertKind: String { self == .longest || self == .fastest ? "run_best" : "run_\(rawValue)" }
  }

  /// Seconds for which news for the runner is worth delivering.
  private static let runnerNewsLifetime = 3600.0
  /// The priority of all that reaches someone who has not agreed to be a contact.
  private static let quiet = Priority.low
  /// A personal best must beat the old one by so many metres, or by so many seconds.
  private static let distanceMargin = 10.0
  private static let splitMargin = 1.0

  let transaction: AppTransaction

  func tellContact(of run: Run, _ news: ContactNews) throws {
    guard let contact = run.monitor.contact, try !transaction.isBlocked(run.person, by: contact) else { return }
    let position = news.isWarning ? run.meter.last?.position : nil
    let values = [
      "name": try transaction.people.get(run.person).name,
      "minutes": String(Int(run.monitor.patience / 60)),
      "link": position?.walkingDirections ?? "",
    ]
    var content = Content(phrase: "run.\(news.rawValue)", from: .runs, kind: "run_\(news.rawValue)", values)
    if let position { content.data = ["lat": position.lat, "lon": position.lon] }
    var priority: Priority = news.isWarning ? .urgent : .high
    if try transaction.liveRuns.hasContactAgreed(to: run) == false { priority = Self.quiet }
    try send(content, to: contact, at: priority)
  }

  func ask(_ contact: Person.ID, toWatch runner: Person.ID) throws {
    let values = ["name": try transaction.people.get(runner).name]
    var content = Content(phrase: "run.contact_asked", from: .runs, kind: "run_contact", values)
    content.data = ["url": installation.url + "/console#/runs", "runner": ids.text(runner)]
    try send(content, to: contact, at: Self.quiet)
  }

  /// A runner must not go on counting on someone who has taken their agreement back.
  func tell(_ runner: Person.ID, that contact: Person, hasAgreed: Bool) throws {
    let phrase = hasAgreed ? "run.contact_agreed" : "run.contact_withdrew"
    let content = Content(phrase: phrase, from: .runs, kind: "run_contact", ["name": contact.name])
    try send(content, to: runner, at: hasAgreed ? Self.quiet : .high)
  }

  private func send(_ content: Content, to person: Person.ID, at priority: Priority) throws {
    let alert = try transaction.publishing.sendPersonalAlert(
      content, to: Audience(people: [person]), priority: priority)
    try transaction.letters.send(alert, toThoseWithoutPushAmong: [person])
  }

  /// Tells the runner the time of each kilometre beyond the first `known` ones.
  func announceSplits(of run: Run, after known: Int) throws {
    for (number, seconds) in zip(1..., run.meter.splits).dropFirst(known) {
      try tellRunner(of: run, .split, ["number": String(number), "time": seconds.stopwatchTime])
    }
  }

  /// Tells the runner the figures of a finished run, and of any personal best. A first run sets none.
  func announceResult(of run: Run) throws {
    guard let duration = run.meter.knownDuration else { return }
    let kilometres = (run.meter.distance / 1000).fixed(places: 2)
    let calories = String(Int(run.calories.rounded()))
    try tellRunner(of: run, .finished, ["km": kilometres, "time": duration.stopwatchTime, "calories": calories])
    let bests = try transaction.runs.bests(beside: run)
    if let longest = bests?.distance, run.meter.distance >= longest + Self.distanceMargin {
      try tellRunner(of: run, .longest, ["km": kilometres])
    }
    if let fastest = bests?.split, let split = run.meter.splits.min(), split <= fastest - Self.splitMargin {
      try tellRunner(of: run, .fastest, ["time": split.stopwatchTime])
    }
  }

  private func tellRunner(of run: Run, _ news: RunnerNews, _ values: [String: String]) throws {
    var content = Content(phrase: "run.\(news.rawValue)", from: .runs, kind: news.alertKind, values)
    content.data = ["run": ids.text(run.id)]
    content.apple.collapse(withOwn: "run-\(news.rawValue)")
    try transaction.publishing.sendPersonalAlert(
      content, to: Audience(people: [run.person]), priority: news.priority, lifetime: Self.runnerNewsLifetime)
  }
}
