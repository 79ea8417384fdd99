import Alerts
import TocsinDatabase
import TocsinFormats
import TocsinNetworking
import TocsinOutbound
import TocsinSupport

/// Takes one document in: it follows the links of an index, applies the rules and files each message.
struct Intake: Sendable {
  struct Report: Sendable {
    var findings: [Finding] = []
    var stories: [Story] = []
    /// The links of the document that need not be followed again.
    var settledLinks: Set<String> = []
    /// Why a link or a message has to be tried again.
    var trouble: String?
    var hasMoreLinks = false
  }

  private static let linkLimit = 200, linksAtOnce = 8

  let keeper: Bookkeeper
  let actor: Actor
  let browser: GuardedFetcher
  var rules = Rules()
  /// The feed's name and URL.
  var feed: (name: String, url: String)?
  /// Set for a dry run, which changes nothing and follows no link.
  var judgedAt: Instant?

  func take(_ bytes: Bytes, settledLinks: Set<String> = []) async throws -> Report {
    let entries = try await blocking { try Document.entries(in: bytes) }
    var (report, linked, direct) = (Report(), [Entry](), [Entry]())
    for entry in entries {
      guard let key = entry.linkKey, judgedAt == nil else {
        direct.append(entry)
        continue
      }
      if settledLinks.contains(key) { report.settledLinks.insert(key) } else { linked.append(entry) }
    }
    report.hasMoreLinks = linked.count > Self.linkLimit
    try await file(direct, into: &report)
    for group in Array(linked.prefix(Self.linkLimit)).chunks(of: Self.linksAtOnce) {
      let tasks = group.map { entry in Task { await fetch(entry) } }
      var found: [Entry] = []
      for (entry, task) in zip(group, tasks) {
        let (entries, trouble) = await task.value
        found += entries
        if let trouble {
          report.trouble = trouble
        } else {
          report.settledLinks.formUnion([entry.linkKey].compactMap { $0 })
        }
      }
      try await file(found, into: &report)
    }
    // A feed gets to them at its next poll.
    if feed == nil { try await file(Array(linked.dropFirst(Self.linkLimit)), into: &report) }
    return report
  }

  /// The messages behind a link, or else what the index shows. `trouble` is set if another try may do better.
  private func fetch(_ entry: Entry) async -> (entries: [Entry], trouble: String?) {
    do {
      let answer = try await browser.get(entry.link?.url ?? "", from: feed?.url)
      guard answer.status == 200 else { throw NetworkError("A link answers \(answer.status)") }
      let bulletins = try await blocking { try Document.entries(in: answer.body) }.filter { $0.link == nil }.compactMap(
        \.bulletin)
      guard !bulletins.isEmpty else { return ([entry], nil) }
      let entries = bulletins.map { bulletin in
        var bulletin = bulletin
        if let shown = entry.bulletin?.name, shown != bulletin.name, bulletins.count == 1, bulletin.source != "gdacs" {
          bulletin.references.append(shown)
        }
        return Entry(bulletin: bulletin)
      }
      return (entries, nil)
    } catch {
      var entry = entry
      // Refused by us, or no CAP: it will be the same next time.
      let problem = error as? Problem
      if entry.bulletin == nil, problem == nil || problem?.status == 403 {
        entry = Entry(bulletin: Bulletin(entry.story?.id ?? "", flaw: "Its link was not read: \(error)"))
      }
      return ([entry], problem == nil ? "\(error)" : nil)
    }
  }

  /// The newest message goes first, so that one which it replaces never goes out.
  private func file(_ entries: [Entry], into report: inout Report) async throws {
    var findings = [[Finding]](repeating: [], count: entries.count)
    func rank(_ index: Int) -> (Instant, Int) {
      (entries[index].bulletin?.sent ?? .epoch, entries[index].bulletin?.isEnd == true ? 0 : 1)
    }
    for index in entries.indices.sorted(by: { rank($0) > rank($1) }) {
      let (entry, story) = (entries[index], entries[index].story)
      if let story { report.stories.append(story) }
      if let bulletin = entry.bulletin ?? story.flatMap({ rules.bulletin(for: $0, in: feed?.name ?? "") }) {
        do {
          findings[index] = try await file(bulletin)
        } catch DatabaseError.failed(let reason), DatabaseError.damaged(let reason) {
          findings[index] = [Finding(identifier: bulletin.identifier, reason: "It could not be stored: \(reason)")]
          report.trouble = "The message \(bulletin.identifier.quoted) could not be stored: \(reason)"
        }
      } else {
        let reason =
          entry.link != nil && judgedAt != nil ? "It is only a link, which a dry run does not follow." : "It is news."
        findings[index] = [Finding(identifier: story?.id ?? "", reason: reason)]
      }
    }
    report.findings += findings.joined()
  }

  private func file(_ original: Bulletin) async throws -> [Finding] {
    if let flaw = original.flaw { return [Finding(identifier: original.identifier, reason: flaw)] }
    do {
      let (bulletin, findings) = try await keeper.read { books in
        let bulletin = try rules.applied(to: original, ceiling: actor.maxPriority, in: books)
        return (
          bulletin,
          try judgedAt.map { try books.foresee(bulletin, at: $0) } ?? books.dismissal(of: bulletin, at: books.now)
        )
      }
      if let findings { return findings }
      let isUrgent = bulletin.isEnd || bulletin.bands.contains { $0.priority.isUrgent && $0.mutedBecause == nil }
      return try await keeper.write(isUrgent ? .urgent : .normal) { try $0.follow(bulletin, by: actor) }
    } catch let refusal as Problem {
      return [Finding(identifier: original.identifier, reason: refusal.detail)]
    }
  }
}

extension Entry {
  fileprivate var linkKey: String? { link.map { shortDigest("\($0.url) \($0.stamp)".bytes) } }
}
