import TocsinDatabase
import TocsinModel
import TocsinNetworking
import TocsinOutbound
import TocsinStore
import TocsinSupport

/// Takes one document in: it follows the links of an index, applies the rules and files each message.
struct Intake: Sendable {
  struct Report: Sendable {
    var findings: [Finding] = []
    var stories: [Story] = []
    /// The digests of the document's links that need not be followed again.
    var settledLinks: Set<String> = []
    /// Why a link or a message has to be tried again.
    var trouble: String? { didSet { troubleCount += 1 } }
    private(set) var troubleCount = 0
    var hasMoreLinks = false
  }

  /// What came of following one link.
  private struct Fetched {
    /// The messages behind the link, or else what the index shows.
    let entries: [Entry]
    /// Set if another try may do better.
    var trouble: String?
  }

  /// Links that are followed for one document.
  private static let linkLimit = 200
  private static let linksAtOnce = 8

  let database: AppDatabase
  let principal: Principal
  let fetcher: GuardedFetcher
  var rules = FeedRules()
  /// The feed that was polled. Nil for a document that came with a request.
  var feed: Feed?
  /// Set for a dry run, which judges the document at that time, changes nothing and follows no link.
  var dryRunTime: Instant?

  func take(_ bytes: Bytes, settledLinks: Set<String> = []) async throws -> Report {
    var report = Report()
    var direct: [Entry] = []
    var linked: [Entry] = []
    for entry in try await blocking({ try Document.entries(in: bytes) }) {
      guard let digest = entry.link?.digest, dryRunTime == nil else {
        direct.append(entry)
        continue
      }
      if settledLinks.contains(digest) {
        report.settledLinks.insert(digest)
      } else {
        linked.append(entry)
      }
    }
    report.hasMoreLinks = linked.count > Self.linkLimit

    try await file(direct, into: &report)
    for group in Array(linked.prefix(Self.linkLimit)).chunks(of: Self.linksAtOnce) {
      let found = await followLinks(of: group, into: &report)
      let troublesBefore = report.troubleCount
      try await file(found, into: &report)
      // A message that could not be filed is fetched again with the others of its group.
      if report.troubleCount > troublesBefore { report.settledLinks.subtract(group.compactMap { $0.link?.digest }) }
    }
    // A feed gets to the other links at its next poll.
    if feed == nil { try await file(Array(linked.dropFirst(Self.linkLimit)), into: &report) }
    return report
  }

  // MARK: Links

  private func followLinks(of entries: ArraySlice<Entry>, into report: inout Report) async -> [Entry] {
    let tasks = entries.map { entry in Task { await fetch(entry) } }
    var found: [Entry] = []
    for (entry, task) in zip(entries, tasks) {
      let fetched = await task.value
      found += fetched.entries
      if let trouble = fetched.trouble {
        report.trouble = trouble
      } else if let link = entry.link {
        report.settledLinks.insert(link.digest)
      }
    }
    return found
  }

  private func fetch(_ entry: Entry) async -> Fetched {
    do {
      let bulletins = try await bulletins(behind: entry)
      return Fetched(entries: bulletins.isEmpty ? [entry] : bulletins.map { Entry(bulletin: $0) })
    } catch {
      // A link that is not allowed stays so. One that leads to no CAP may do so only for a while, as during maintenance,
      // and is tried again if the index says nothing else of its message.
      let problem = error as? Problem
      let mayMend = problem == nil || (problem?.status != 403 && entry.bulletin == nil)
      let trouble = mayMend ? "\(error)" : nil
      guard entry.bulletin == nil, problem == nil || problem?.status == 403 else {
        return Fetched(entries: [entry], trouble: trouble)
      }
      let unread = Bulletin(entry.story?.id ?? "", flaw: "Its link was not read: \(error)")
      return Fetched(entries: [Entry(bulletin: unread)], trouble: trouble)
    }
  }

  private func bulletins(behind entry: Entry) async throws -> [Bulletin] {
    let answer = try await fetcher.get(entry.link?.url ?? "", from: feed?.url)
    guard answer.status == 200 else { throw NetworkError("A link answers \(answer.status)") }
    let entries = try await blocking { try Document.entries(in: answer.body) }
    var bulletins = entries.filter { $0.link == nil }.compactMap(\.bulletin)
    // The whole message replaces the summary in the index, which may have gone out under another name.
    if bulletins.count == 1, let summary = entry.bulletin?.name, summary != bulletins[0].name,
      bulletins[0].source != Bulletin.gdacsSource
    {
      bulletins[0].references.append(summary)
    }
    return bulletins
  }

  // MARK: Filing

  /// The findings keep the order of the document.
  private func file(_ entries: [Entry], into report: inout Report) async throws {
    var findings = [[Finding]](repeating: [], count: entries.count)
    for index in entries.indices.sorted(by: { Self.isFiled(entries[$0], before: entries[$1]) }) {
      findings[index] = try await file(entries[index], into: &report)
    }
    report.findings += findings.joined()
  }

  /// The newest message goes first, so that one which it replaces never goes out. Among equals, an end goes last.
  private static func isFiled(_ one: Entry, before other: Entry) -> Bool {
    let oneSent = one.bulletin?.sent ?? .epoch
    let otherSent = other.bulletin?.sent ?? .epoch
    guard oneSent == otherSent else { return oneSent > otherSent }
    return one.bulletin?.isEnd != true && other.bulletin?.isEnd == true
  }

  private func file(_ entry: Entry, into report: inout Report) async throws -> [Finding] {
    var bulletin = entry.bulletin
    if let story = entry.story {
      report.stories.append(story)
      bulletin = bulletin ?? rules.bulletin(for: story, inFeed: feed?.name ?? "")
    }
    guard let bulletin else {
      let isUnfollowed = entry.link != nil && dryRunTime != nil
      let reason = isUnfollowed ? "It is only a link, which a dry run does not follow." : "It is news."
      return [Finding(identifier: entry.story?.id ?? "", reason: reason)]
    }
    if bulletin.isUnreadable, let flaw = bulletin.flaw {
      report.trouble = "The message \(bulletin.identifier.quoted) cannot be read: \(flaw)"
    }
    do {
      return try await file(bulletin)
    } catch let refusal as Problem {
      // Whoever posts a message that must go out has to hear that it does not.
      if ["needs_second_person", "out_of_scope"].contains(refusal.code) { throw refusal }
      report.trouble = "The message \(bulletin.identifier.quoted) was refused: \(refusal.detail)"
      return [Finding(identifier: bulletin.identifier, reason: refusal.detail)]
    } catch DatabaseError.failed(let reason), DatabaseError.damaged(let reason) {
      report.trouble = "The message \(bulletin.identifier.quoted) could not be stored: \(reason)"
      return [Finding(identifier: bulletin.identifier, reason: "It could not be stored: \(reason)")]
    }
  }

  private enum Verdict {
    case settled([Finding])
    /// The message has to be filed, as the rules have left it.
    case new(Bulletin)
  }

  /// Most messages of a feed are known, so a read comes first, and only a new one costs a write.
  private func file(_ original: Bulletin) async throws -> [Finding] {
    if let flaw = original.flaw { return [Finding(identifier: original.identifier, reason: flaw)] }
    switch try await database.read(.normal, { try judge(original, in: $0) }) {
    case .settled(let findings):
      return findings
    case .new(let bulletin):
      let isUrgent = bulletin.isEnd || bulletin.hazards.contains { $0.priority.isUrgent && $0.mutedBecause == nil }
      return try await database.write(isUrgent ? .urgent : .normal) { try $0.filing.file(bulletin, by: principal) }
    }
  }

  private func judge(_ original: Bulletin, in transaction: AppTransaction) throws -> Verdict {
    var bulletin = try rules.applied(to: original, ceiling: principal.maxPriority, zones: transaction.zones)
    if principal.kind != .system { bulletin.poster = principal.id }
    if let scope = principal.grant.scope { bulletin = try bulletin.confined(to: scope) }
    if let dryRunTime { return .settled(try transaction.filing.preview(bulletin, at: dryRunTime)) }
    guard let finding = try transaction.filing.dismissal(of: bulletin, at: transaction.now) else {
      return .new(bulletin)
    }
    return .settled([finding])
  }
}
