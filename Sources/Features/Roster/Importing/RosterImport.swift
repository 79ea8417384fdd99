import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport
import TocsinTelephony

/// Brings one roster in line with one file: it reads all rows, compares, and only then changes people. Removals come
/// last, so an import that is cut off has removed nobody in error, and the same file can simply be sent again.
struct RosterImport {
  struct Options: Sendable {
    var isDryRun = false
    /// Whether those who are not in the file are removed.
    var syncs = false
    var isForced = false
  }

  /// How the file is written.
  struct Layout: Sendable {
    /// The headings or numbers that the user has given for some columns.
    let named: [String: String]
    let charset: Charset?
    /// The country of telephone numbers that name none.
    let region: PhoneRegion?
  }

  private static let rowLimit = 1_000_000
  /// Rows in one transaction, few enough that no alert waits long behind it.
  private static let rowsStagedAtOnce = 500
  private static let peopleChangedAtOnce = 100
  /// An import that removes more than one in so many of a roster's people must be forced.
  private static let massRemoval = 5
  /// So must one that empties the cells of as large a share, if they are at least so many people.
  private static let fewestInMassLoss = 20
  private static let removedNamesShown = 20

  private let upload: RosterUpload
  private let database: AppDatabase
  private let region: PhoneRegion?
  private let named: [String: String]
  private(set) var reader: TableReader
  private var report = ImportReport()
  private var rowsRead = 0
  private var topicSpellings: TopicSpellings
  /// The first bad row that could have been anyone's.
  private var firstLineWithoutID: Int?

  init(_ upload: RosterUpload, layout: Layout, topicSpellings: TopicSpellings, into database: AppDatabase) {
    self.upload = upload
    self.database = database
    self.topicSpellings = topicSpellings
    region = layout.region
    named = layout.named
    reader = TableReader(columns: RosterColumns.headings, key: "id", named: named, charset: layout.charset)
  }

  // MARK: Reading

  mutating func read(_ chunk: Bytes, isLast: Bool) async throws {
    let records = try records(in: chunk, isLast: isLast)
    try checkHeadings()
    rowsRead += records.count
    guard rowsRead <= Self.rowLimit else {
      throw Problem.tooLarge("A roster may have \(Self.rowLimit.grouped) rows. Split it into several sources.")
    }
    let missingParts = reader.headings.map(RosterColumns.missingParts) ?? []
    for part in records.chunks(of: Self.rowsStagedAtOnce) {
      let rows = part.map { row(from: $0) }
      firstLineWithoutID = firstLineWithoutID ?? rows.first { $0.externalID == nil }?.line
      let rejections = try await database.write(.bulk) { [upload] transaction in
        try rows.compactMap { try Self.stage($0, keeping: missingParts, in: upload, transaction) }
      }
      for rejection in rejections { report.reject(rejection) }
    }
  }

  private mutating func row(from record: TableReader.Record) -> RosterRow {
    var row = RosterRow(record, headings: reader.headings ?? [:], region: region)
    if case .success(var listing) = row.listing {
      listing.topics = topicSpellings.joined(listing.topics)
      row.listing = .success(listing)
    }
    return row
  }

  private mutating func records(in chunk: Bytes, isLast: Bool) throws(Problem) -> [TableReader.Record] {
    do {
      return try reader.read(chunk, isLast: isLast)
    } catch {
      guard error.code == "missing_column" else { throw error }
      throw .invalid(
        "\(error.detail) If the ids have another heading, name it with `columns`, such as id:DNI.", code: error.code)
    }
  }

  private func checkHeadings() throws(Problem) {
    guard let found = reader.headings else { return }
    if let (column, heading) = named.first(where: { found[$0.key] == nil }) {
      throw .invalid(
        "`columns` names \(heading.quoted) for `\(column)`, and the file has no such column.", code: "missing_column")
    }
    guard ["name", "first_name", "last_name"].allSatisfy({ found[$0] == nil }) else { return }
    throw .invalid(
      "No column is named `name`. Say which it is with `columns`, such as name:Student.", code: "missing_column")
  }

  /// A person may have several rows, as in a list with one for each course. Their topics add up.
  private static func stage(
    _ row: RosterRow, keeping missingParts: [Listing.Part], in upload: RosterUpload, _ transaction: AppTransaction
  ) throws -> CellRejection? {
    let uploads = transaction.rosterUploads
    let earlier = try row.externalID.flatMap { try uploads.find($0, in: upload) }
    switch row.listing {
    case .failure(let rejection):
      if let id = row.externalID, earlier == nil {
        try uploads.put(RosterUploadStore.StagedRow(line: row.line, externalID: id, listing: nil), in: upload)
      }
      return rejection
    case .success(var listing):
      guard let id = row.externalID else { return nil }
      if let earlier, var first = earlier.listing {
        guard first.name.folded == listing.name.folded else {
          let reason = "Line \(earlier.line) has the same `id` with another name."
          return CellRejection(line: row.line, reason: reason, column: "id", cell: id)
        }
        first.complete(with: listing)
        listing = first
      } else if !missingParts.isEmpty, let old = try transaction.rosters.find(id, in: upload.source) {
        listing.keep(missingParts, of: old.listing)
      }
      try uploads.put(RosterUploadStore.StagedRow(line: row.line, externalID: id, listing: listing), in: upload)
      return nil
    }
  }

  // MARK: Applying

  mutating func finish(_ options: Options, by principal: Principal) async throws -> ImportReport {
    try await read([], isLast: true)
    try await compare(options)
    guard !options.isDryRun else { return report }
    let detail = [
      "created": report.created, "updated": report.updated, "removed": report.removed, "rejected": report.rejectedCount,
    ]
    try await database.write { [upload] transaction in
      try transaction.audit.record("person.import", subject: upload.source, detail: detail, by: principal)
      try transaction.rosters.noteImport(of: upload.source)
    }
    try await enrolChanged()
    if report.removed > 0 { try await removeAbsent(by: principal) }
    return report
  }

  private mutating func compare(_ options: Options) async throws {
    let (comparison, listed, firstAbsent) = try await database.read(.bulk) { [upload] transaction in
      try transaction.rosterUploads.checkAlive(upload)
      return try (
        transaction.rosterUploads.compare(upload), transaction.rosters.count(of: upload.source),
        transaction.rosterUploads.absentMembers(from: upload, after: "", limit: Self.removedNamesShown)
      )
    }
    report.created = comparison.created
    report.updated = comparison.updated
    report.unchanged = comparison.unchanged
    report.columns = reader.headings ?? [:]
    if let found = reader.headings { report.notes += RosterColumns.notes(on: found, ignoring: reader.ignoredColumns) }
    report.notes += topicSpellings.notes + comparison.losses.notes
    try checkRemovals(comparison, among: listed, firstAbsent: firstAbsent, options)
    try checkLosses(comparison.losses, among: listed, options)
  }

  /// An export whose cells have come out blank does as much harm as one that has lost its rows.
  private mutating func checkLosses(_ losses: ListingLosses, among listed: Int, _ options: Options) throws {
    guard losses.people >= Self.fewestInMassLoss, losses.people * Self.massRemoval > listed else { return }
    report.needsForce = true
    guard !options.isForced else { return }
    throw Problem.conflict(
      """
      Empty cells would take something from \(losses.people.grouped) of the \(listed.grouped) people of \
      \(upload.source.quoted), which is over a fifth. \(losses.notes.joined(separator: " ")) Nothing was changed. If the file \
      is whole, send it again with `force`.
      """, code: "mass_removal")
  }

  private mutating func checkRemovals(
    _ comparison: RosterUploadStore.Comparison, among listed: Int, firstAbsent: [Membership], _ options: Options
  ) throws {
    guard options.syncs, comparison.absent > 0 else { return }

    if let line = firstLineWithoutID {
      report.notes.append(
        """
        Nobody is removed, since line \(line) has no `id` that can be read, and could be any of the \
        \(comparison.absent.grouped) who are missing. Mend or delete that line.
        """)
      return
    }
    report.removed = comparison.absent
    report.removedNames = firstAbsent.map(\.listing.name)
    report.needsForce = comparison.absent * Self.massRemoval > listed
    guard report.needsForce, !options.isForced else { return }
    throw Problem.conflict(
      """
      This would remove \(comparison.absent.grouped) of the \(listed.grouped) people of \(upload.source.quoted), which is \
      over a fifth. Nothing was changed. If the file is whole, send it again with `force`.
      """, code: "mass_removal")
  }

  private func enrolChanged() async throws {
    var next: Int? = 0
    while let line = next {
      next = try await database.write(.bulk) { [upload] transaction in
        try Self.claim(upload, in: transaction)
        let rows = try transaction.rosterUploads.changes(in: upload, afterLine: line, limit: Self.peopleChangedAtOnce)
        for row in rows {
          guard let listing = row.listing else { continue }
          try transaction.enrolment.enrol(row.externalID, in: upload.source, as: listing)
        }
        return rows.last?.line
      }
    }
  }

  private func removeAbsent(by principal: Principal) async throws {
    var next: String? = ""
    while let after = next {
      next = try await database.write(.bulk) { [upload] transaction in
        try Self.claim(upload, in: transaction)
        let absent = try transaction.rosterUploads.absentMembers(
          from: upload, after: after, limit: Self.peopleChangedAtOnce)
        for member in absent { try transaction.enrolment.remove(member, by: principal) }
        return absent.last?.externalID
      }
    }
  }

  /// Imports on two nodes take turns, so that one id does not become two people.
  private static func claim(_ upload: RosterUpload, in transaction: AppTransaction) throws {
    try transaction.rosterUploads.lockAll()
    try transaction.rosterUploads.checkAlive(upload)
  }
}
