import TocsinDatabase
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var bookmarks: BookmarkStore { BookmarkStore(transaction: self) }
}

struct BookmarkStore: TransactionScoped {
  let transaction: AppTransaction

  /// In order of name.
  func all(of person: Person.ID) throws -> [Bookmark] {
    let bookmarks = try sql.all(
      "SELECT id, name, address, lat, lon, is_home FROM bookmarks WHERE person_id = \(person) ORDER BY id"
    ) { row in
      try Bookmark(
        id: row["id"], name: row["name"], address: row["address"], position: row.coordinate(), isHome: row["is_home"])
    }
    return bookmarks.sorted { $0.name.lowercased() < $1.name.lowercased() }
  }

  func get(_ id: Bookmark.ID, of person: Person.ID) throws -> Bookmark {
    guard let bookmark = try all(of: person).first(where: { $0.id == id }) else { throw Problem.notFound("bookmark") }
    return bookmark
  }

  /// No other node changes the person's bookmarks until this transaction ends.
  func lock(of person: Person.ID) throws {
    try sql.lock("bookmarks \(person)")
  }

  func add(_ bookmark: Bookmark, for person: Person.ID) throws -> Bookmark.ID {
    if bookmark.isHome { try clearHome(of: person) }
    let count = try sql.count("SELECT COUNT(*) FROM bookmarks WHERE person_id = \(person)")
    try PlaceLimit.checkRoom(beside: count, "bookmarks")
    let point = bookmark.position
    return try sql.insert(
      """
      INSERT INTO bookmarks (person_id, name, address, lat, lon, is_home)
      VALUES (\(person), \(bookmark.name), \(bookmark.address), \(point.lat), \(point.lon), \(bookmark.isHome))
      """, as: Bookmark.self)
  }

  func update(_ bookmark: Bookmark, of person: Person.ID) throws {
    if bookmark.isHome { try clearHome(of: person) }
    try sql.run(
      """
      UPDATE bookmarks SET name = \(bookmark.name), address = \(bookmark.address), lat = \(bookmark.position.lat),
        lon = \(bookmark.position.lon), is_home = \(bookmark.isHome) WHERE id = \(bookmark.id)
      """)
  }

  func remove(_ id: Bookmark.ID, of person: Person.ID) throws {
    guard try sql.run("DELETE FROM bookmarks WHERE id = \(id) AND person_id = \(person)") == 1 else {
      throw Problem.notFound("bookmark")
    }
  }

  /// A person has one home, so a new one takes the place of the old.
  private func clearHome(of person: Person.ID) throws {
    try sql.run("UPDATE bookmarks SET is_home = 0 WHERE person_id = \(person)")
  }
}
