import TocsinDatabase
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var helpRequests: HelpRequestStore { HelpRequestStore(transaction: self) }
}

/// Requests for help. Its queries write the states as literals, since a partial index serves only those.
struct HelpRequestStore: TransactionScoped {
  /// What calling for help needs to know of a request. It leaves out the notes, whose damage must stop no call.
  struct Summary {
    let id: HelpRequest.ID
    let sender: Respondent
    let state: HelpRequest.State
    let text: String?
    let position: Coordinate?
    let taker: HelpRequest.Taker?
    /// The alert that first called responders to it since it became open.
    let firstCall: Alert.ID?
  }

  private static let requestsInSlice = 100
  private static let reopening: SQL = "state = 'open', taken_by = NULL, taker_id = NULL, first_call_id = NULL"

  let transaction: AppTransaction

  // MARK: Reading for calls

  func summary(of id: HelpRequest.ID) throws -> Summary? {
    try summaries("id = \(id)").first
  }

  /// The request, which no other node can change until this transaction ends.
  func lock(_ id: HelpRequest.ID) throws -> Summary {
    guard let request = try summaries("id = \(id) {for update}").first else { throw Problem.notFound("request") }
    return request
  }

  /// A sender's request that is not closed, which no other node can change until this transaction ends.
  func lockCurrent(of sender: Respondent) throws -> Summary? {
    try summaries("\(isCurrent(of: sender)) {for update}").first
  }

  func allOpen(updatedAfter time: Instant) throws -> [Summary] {
    try summaries("state = 'open' AND updated_at > \(time)")
  }

  /// When a sender's current request was last updated, if it holds a position.
  func timeOfPosition(from sender: Respondent) throws -> Instant? {
    try sql.value("SELECT updated_at FROM help_requests WHERE \(isCurrent(of: sender)) AND lat IS NOT NULL")
  }

  private func isCurrent(of sender: Respondent) -> SQL {
    "who = \(sender) AND state <> 'closed'"
  }

  private func summaries(_ condition: SQL) throws -> [Summary] {
    try sql.all(
      "SELECT id, who, state, text, lat, lon, taken_by, taker_id, first_call_id FROM help_requests WHERE \(condition)"
    ) { row in
      try Summary(
        id: row["id"], sender: row["who"], state: row["state"], text: row["text"], position: row.coordinateIfValid(),
        taker: Self.taker(in: row), firstCall: row["first_call_id"])
    }
  }

  private static func taker(in row: Row) throws -> HelpRequest.Taker? {
    guard let name: String = try row["taken_by"] else { return nil }
    return HelpRequest.Taker(name: name, principalID: try row["taker_id"])
  }

  // MARK: Reading for responders

  func get(_ id: HelpRequest.ID) throws -> HelpRequest {
    guard let request = try select("id = \(id)").first else { throw Problem.notFound("request") }
    return request
  }

  /// In order of id. Without a `state`, it lists those that are not closed.
  func list(in state: HelpRequest.State?, after: HelpRequest.ID, limit: Int) throws -> [HelpRequest] {
    let hasState: SQL = state.map { "state = \($0)" } ?? "state <> 'closed'"
    return try select("\(hasState) AND id > \(after) ORDER BY id LIMIT \(limit)")
  }

  /// In order of id, with the closed ones.
  func listAll(after: HelpRequest.ID, limit: Int) throws -> [HelpRequest] {
    try select("id > \(after) ORDER BY id LIMIT \(limit)")
  }

  /// Oldest first.
  func allIDs(of sender: Respondent) throws -> [HelpRequest.ID] {
    try sql.values("SELECT id FROM help_requests WHERE who = \(sender) ORDER BY id")
  }

  /// Those that exist, oldest first.
  func all(_ requests: [HelpRequest.ID]) throws -> [HelpRequest] {
    try select("id \(in: requests) ORDER BY id")
  }

  func notes(of id: HelpRequest.ID) throws -> [HelpRequest.Note] {
    let notes = try sql.first("SELECT notes FROM help_requests WHERE id = \(id)") { row in
      try row.decoded("notes", as: [HelpRequest.Note].self)
    }
    return notes ?? []
  }

  func photo(of id: HelpRequest.ID) throws -> Bytes? {
    try SenderPhotos(transaction: transaction).photo(of: id, in: "help_requests")
  }

  private func select(_ condition: SQL) throws -> [HelpRequest] {
    try sql.all(
      """
      SELECT id, who, state, name, text, lat, lon, created_at, taken_by, taker_id, notes, alert_id,
        \(SenderPhotos.hasPhotoColumn), \(Sender.nameVouchedColumn)
      FROM help_requests WHERE \(condition)
      """
    ) { row in
      try HelpRequest(
        id: row["id"], sender: row["who"], state: row["state"], name: row["name"], isNameVouched: row["name_vouched"],
        text: row["text"],
        position: row.coordinateIfValid(), createdAt: row["created_at"], taker: Self.taker(in: row),
        notes: row.decoded("notes"), alert: row["alert_id"], hasPhoto: row["has_photo"])
    }
  }

  // MARK: Changing

  func add(from sender: Sender, text: String?, answering alert: Alert.ID?) throws -> HelpRequest.ID {
    try sql.insert(
      """
      INSERT INTO help_requests (who, alert_id, state, name, text, lat, lon, created_at, updated_at, notes, photo)
      VALUES (\(sender.respondent), \(alert), 'open', \(sender.name), \(text), \(sender.position?.lat),
        \(sender.position?.lon), \(now), \(now), '[]', \(sender.photo))
      """, as: HelpRequest.self)
  }

  /// What the sender leaves out stays as it was. A taken request keeps its time, so that asking again cannot put off its
  /// reopening.
  func update(_ id: HelpRequest.ID, from sender: Sender, text: String?) throws {
    try sql.run(
      """
      UPDATE help_requests SET name = COALESCE(\(sender.name), name), text = COALESCE(\(text), text),
        lat = COALESCE(\(sender.position?.lat), lat), lon = COALESCE(\(sender.position?.lon), lon),
        photo = COALESCE(\(sender.photo), photo), updated_at = CASE WHEN state = 'taken' THEN updated_at ELSE \(now) END
      WHERE id = \(id)
      """)
  }

  func reopen(_ id: HelpRequest.ID) throws {
    try sql.run("UPDATE help_requests SET \(Self.reopening), updated_at = \(now) WHERE id = \(id)")
  }

  /// - Returns: Whether the sender has a current request that nothing has changed since `time`.
  func reopenCurrent(of sender: Respondent, ifUnchangedSince time: Instant) throws -> Bool {
    try sql.run("UPDATE help_requests SET \(Self.reopening) WHERE \(isCurrent(of: sender)) AND updated_at < \(time)")
      > 0
  }

  /// The principal becomes the taker, unless the request has one.
  func set(_ state: HelpRequest.State, of id: HelpRequest.ID, by principal: Principal) throws {
    try sql.run(
      """
      UPDATE help_requests SET state = \(state), taken_by = COALESCE(taken_by, \(principal.name)),
        taker_id = COALESCE(taker_id, \(principal.id)), updated_at = \(now) WHERE id = \(id)
      """)
  }

  func setNotes(_ notes: [HelpRequest.Note], of id: HelpRequest.ID) throws {
    try sql.run("UPDATE help_requests SET notes = \(json: notes) WHERE id = \(id)")
  }

  func setFirstCall(_ alert: Alert.ID, of requests: [HelpRequest.ID]) throws {
    try sql.run("UPDATE help_requests SET first_call_id = \(alert) WHERE id \(in: requests)")
  }

  /// A person has one current request. If both have one, the former's stays as it is until a responder closes it.
  func move(from former: Person.ID, to person: Person.ID) throws {
    let staying = Respondent.person(person)
    try sql.run(
      """
      UPDATE help_requests SET who = \(staying) WHERE who = \(Respondent.person(former))
      AND (state = 'closed' OR NOT EXISTS (SELECT 1 FROM help_requests WHERE \(isCurrent(of: staying))))
      """)
  }

  // MARK: Removing

  func removeAll(of senders: [Respondent]) throws {
    try sql.run("DELETE FROM help_requests WHERE who \(in: senders)")
  }

  /// Removes a slice of the old closed requests, and returns whether there may be more.
  func prune(closedBefore time: Instant) throws -> Bool {
    let old: SQL = "SELECT id FROM help_requests WHERE state = 'closed' AND updated_at < \(time)"
    return try sql.run("DELETE FROM help_requests WHERE id IN (\(old) LIMIT \(Self.requestsInSlice))") > 0
  }
}
