import TocsinDatabase
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var checkIns: CheckInStore { CheckInStore(transaction: self) }
}

/// The alerts that ask for a check-in, and the answers to them.
struct CheckInStore: TransactionScoped {
  let transaction: AppTransaction

  // MARK: Alerts that ask

  func addRollCall(_ alert: Alert.ID, by principal: Principal) throws {
    try sql.run("INSERT INTO roll_calls VALUES (\(alert), \(principal.id)) ON CONFLICT DO NOTHING")
  }

  /// The id of the principal who asked. An alert that asks nothing is a 404.
  @discardableResult func author(ofRollCall alert: Alert.ID) throws -> String {
    guard let author: String = try sql.value("SELECT author FROM roll_calls WHERE alert_id = \(alert)") else {
      throw Problem.notFound("check-in")
    }
    return author
  }

  func isRollCall(_ alert: Alert.ID) throws -> Bool {
    try sql.exists("SELECT 1 FROM roll_calls WHERE alert_id = \(alert)")
  }

  /// Newest first, of one author or of all.
  func rollCalls(by author: Principal?, before: Alert.ID, limit: Int) throws -> [Alert.ID] {
    let isByAuthor: SQL = author.map { "AND author = \($0.id)" } ?? ""
    return try sql.values(
      "SELECT alert_id FROM roll_calls WHERE alert_id < \(before) \(isByAuthor) ORDER BY alert_id DESC LIMIT \(limit)")
  }

  // MARK: Writing answers

  /// What a new answer leaves out stays as the earlier one gave it.
  /// - Returns: The status of that earlier answer.
  func put(_ status: CheckIn.Status, from sender: Sender, to alert: Alert.ID, isListed: Bool) throws -> CheckIn.Status?
  {
    let earlier: CheckIn.Status? = try sql.value(
      "SELECT status FROM check_ins WHERE who = \(sender.respondent) AND alert_id = \(alert) AND marked_by IS NULL {for update}"
    )
    try sql.run(
      """
      INSERT INTO check_ins (alert_id, who, status, name, lat, lon, at, is_listed, photo, folded)
      VALUES (\(alert), \(sender.respondent), \(status), \(sender.name), \(sender.position?.lat), \(sender.position?.lon),
        \(now), \(isListed), \(sender.photo), \(sender.name?.folded))
      ON CONFLICT (who, alert_id) DO UPDATE SET status = excluded.status, at = excluded.at, is_listed = excluded.is_listed,
        name = COALESCE(excluded.name, check_ins.name), lat = COALESCE(excluded.lat, check_ins.lat),
        lon = COALESCE(excluded.lon, check_ins.lon), photo = COALESCE(excluded.photo, check_ins.photo),
        folded = COALESCE(excluded.folded, check_ins.folded), marked_by = NULL
      """)
    return earlier
  }

  /// - Returns: False, with nothing changed, if the person has an answer already.
  func markSafe(_ person: Person, in alert: Alert.ID, by principal: Principal) throws -> Bool {
    try sql.run(
      """
      INSERT INTO check_ins (alert_id, who, status, name, at, is_listed, folded, marked_by)
      VALUES (\(alert), \(Respondent.person(person.id)), \(CheckIn.Status.safe), \(person.name), \(now), 0,
        \(person.name.folded), \(principal.name)) ON CONFLICT DO NOTHING
      """) == 1
  }

  /// - Returns: Whether there was a mark. A person's own answer stays.
  func removeMark(of person: Person.ID, in alert: Alert.ID) throws -> Bool {
    let isTheirs: SQL = "who = \(Respondent.person(person)) AND alert_id = \(alert)"
    return try sql.run("DELETE FROM check_ins WHERE \(isTheirs) AND marked_by IS NOT NULL") == 1
  }

  /// Without an `alert`, it removes their answers to all.
  func removeAll(of respondents: [Respondent], to alert: Alert.ID? = nil) throws {
    // The `+ 0` keeps the database from reading all answers to the alert.
    let isToAlert: SQL = alert.map { "AND alert_id + 0 = \($0)" } ?? ""
    try sql.run("DELETE FROM check_ins WHERE who \(in: respondents) \(isToAlert)")
  }

  /// Where both have answered an alert, the one who stays keeps their own.
  func move(from former: Person.ID, to person: Person.ID) throws {
    let staying = Respondent.person(person)
    try sql.run(
      """
      UPDATE check_ins SET who = \(staying) WHERE who = \(Respondent.person(former))
      AND alert_id NOT IN (SELECT alert_id FROM check_ins WHERE who = \(staying))
      """)
    try removeAll(of: [.person(former)])
  }

  // MARK: Reading answers

  /// In order of id, with one status or with any.
  func list(
    to alert: Alert.ID, with status: CheckIn.Status? = nil, matching search: NameSearch = .anyone, after: CheckIn.ID,
    limit: Int
  ) throws -> [CheckIn] {
    var condition: SQL = "alert_id = \(alert) AND id > \(after)"
    if let status { condition += " AND status = \(status)" }
    for word in search.words {
      condition += " AND {find}(folded, \(word)) > 0"
    }
    return try select("\(condition) ORDER BY id LIMIT \(limit)")
  }

  /// Those who are safe and have agreed to be shown, in order of id. `search` is a part of a name.
  func listShownAsSafe(to alert: Alert.ID, matching search: String, after: CheckIn.ID, limit: Int) throws -> [CheckIn] {
    try select(
      """
      alert_id = \(alert) AND id > \(after) AND status = 'safe' AND is_listed = 1
      AND {find}(folded, \(search.folded)) > 0 ORDER BY id LIMIT \(limit)
      """)
  }

  /// In order of alert.
  func allIDs(of respondent: Respondent) throws -> [CheckIn.ID] {
    try sql.values("SELECT id FROM check_ins WHERE who = \(respondent) ORDER BY alert_id")
  }

  /// Those that exist, in order of alert.
  func all(_ checkIns: [CheckIn.ID]) throws -> [CheckIn] {
    try select("id \(in: checkIns) ORDER BY alert_id")
  }

  func statuses(to alert: Alert.ID) throws -> [Respondent: CheckIn.Status] {
    var statuses: [Respondent: CheckIn.Status] = [:]
    try sql.each("SELECT who, status FROM check_ins WHERE alert_id = \(alert)") { row in
      let status: CheckIn.Status = try row["status"]
      statuses[try row["who"]] = status
    }
    return statuses
  }

  /// Those of `respondents` who have answered an alert.
  func answered(among respondents: [Respondent], to alert: Alert.ID) throws -> Set<Respondent> {
    // The `+ 0` keeps the database from reading all answers to the alert for each page of its audience.
    let found: [Respondent] = try sql.values(
      "SELECT who FROM check_ins WHERE who \(in: respondents) AND alert_id + 0 = \(alert)")
    return Set(found)
  }

  /// Those who have answered an alert at `since` or later, among some people or all.
  func people(answering alert: Alert.ID, among people: [Person.ID]?, since: Instant, orMarked: Bool) throws -> [Person
    .ID]
  {
    let isWanted: SQL =
      people.map { "who \(in: $0.map(Respondent.person)) AND alert_id + 0 = \(alert)" } ?? "alert_id = \(alert)"
    let isOwn: SQL = orMarked ? "" : "AND marked_by IS NULL"
    let found: [Respondent] = try sql.values("SELECT who FROM check_ins WHERE \(isWanted) AND at >= \(since) \(isOwn)")
    return found.compactMap(\.person)
  }

  /// When a respondent last answered an alert, if that answer holds a position.
  func timeOfPosition(from respondent: Respondent, answering alert: Alert.ID) throws -> Instant? {
    try sql.value("SELECT at FROM check_ins WHERE who = \(respondent) AND lat IS NOT NULL AND alert_id = \(alert)")
  }

  func alert(answeredBy id: CheckIn.ID) throws -> Alert.ID? {
    try sql.value("SELECT alert_id FROM check_ins WHERE id = \(id)")
  }

  func photo(of id: CheckIn.ID) throws -> Bytes? {
    try SenderPhotos(transaction: transaction).photo(of: id, in: "check_ins")
  }

  private func select(_ condition: SQL) throws -> [CheckIn] {
    try sql.all(
      """
      SELECT id, who, marked_by, status, name, at, lat, lon, \(SenderPhotos.hasPhotoColumn), \(Sender.nameVouchedColumn)
      FROM check_ins WHERE \(condition)
      """
    ) { row in
      try CheckIn(
        id: row["id"], status: row["status"], name: row["name"], isNameVouched: row["name_vouched"], time: row["at"],
        position: row.coordinateIfValid(), hasPhoto: row["has_photo"], respondent: row["who"],
        markedBy: row["marked_by"])
    }
  }
}
