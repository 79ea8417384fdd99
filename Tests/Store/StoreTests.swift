@Suite struct StoreTests {
  private static let first = Migration(
    1, "notes", "CREATE TABLE notes (id {serial}, body TEXT, size DOUBLE PRECISION, raw {bytes})")
  private static let second = Migration(2, "more", "ALTER TABLE notes ADD COLUMN extra BIGINT")

  @Test(arguments: dialects) func `values stay values`(dialect: Dialect) throws {
    let scratch = try Scratch()
    try Session(dialect.fresh(in: scratch)).transaction { db in
      try db.migrate(to: [Self.first])
      let (body, raw) = ("'); DROP TABLE notes; -- ? {in} é", Bytes([0, 255]))
      let id = try db.insert("INSERT INTO notes (body, size, raw) VALUES (\(body), \(-0.5), \(raw))")
      let row = try #require(
        try db.first("SELECT body, size, raw FROM notes WHERE id \(in: [id, 99])") {
          ($0.text(0), $0.double(1), $0.bytes(2))
        })
      #expect(row == (body, -0.5, raw))
      #expect(try db.number("SELECT SUM(id * -123456789) FROM notes") == -123_456_789)
    }
  }

  @Test(arguments: dialects) func `a job that fails takes back only its own changes`(dialect: Dialect) async throws {
    let scratch = try Scratch()
    let (store, hooks) = (try await Store(dialect.fresh(in: scratch), migrations: [Self.first]), Shared(0))
    await withTaskGroup { group in
      for number in 0..<200 {
        group.addTask {
          try? await store.write { db in
            try db.run("INSERT INTO notes (size) VALUES (\(Double(number)))")
            db.afterCommit { hooks.change { $0 += 1 } }
            if number % 2 == 1 { try db.run("SELECT nothing FROM nowhere") }
          }
        }
      }
    }
    let sizes = try await store.read { try $0.all("SELECT size FROM notes ORDER BY size") { Int($0.double(0)) } }
    #expect(sizes == Array(stride(from: 0, to: 200, by: 2)) && hooks.value == 100)
    await store.close()
  }

  @Test(arguments: dialects) func `migrations run once, keep the data, and a newer database is refused`(
    dialect: Dialect
  ) throws {
    let scratch = try Scratch()
    let session = try Session(dialect.fresh(in: scratch))
    try session.transaction { db in
      try db.migrate(to: [Self.first])
      try db.run("INSERT INTO notes (body) VALUES ('kept')")
    }
    for _ in 0..<2 { try session.transaction { try $0.migrate(to: [Self.first, Self.second]) } }
    #expect(try session.transaction { try $0.all("SELECT body, extra FROM notes") { $0.text(0) } } == ["kept"])
    #expect(complaint { try session.transaction { try $0.migrate(to: [Self.first]) } }.contains("newer release"))
  }

  @Test func `a second server on one SQLite file is refused`() async throws {
    try await withSite { site in
      let error = await #expect(throws: DatabaseError.self) { try await Gateway(site.configuration, log: .silent) }
      #expect(error?.description.contains("Another Tocsin") == true)
    }
  }

  @Test func `packed ids and outcomes come back as they were`() throws {
    var random = SeededRandom(seed: 5)
    for _ in 0..<200 {
      let ids = Set(
        (0..<30).map { _ in Int64.random(in: 1...1 << Int.random(in: 1...62, using: &random), using: &random) }
      ).sorted()
      #expect(try PackedIDs.unpack(PackedIDs.pack(ids)) == ids)
      var sheet = Sheet(count: ids.count)
      for index in ids.indices {
        sheet.set(Outcome.allCases.randomElement(using: &random) ?? .pending, at: index)
        if random.next() % 20 == 0 { sheet.note("Reason\(random.next() % 3)", at: index) }
        if random.next() % 20 == 0 { sheet.doubt(index) }
      }
      #expect(Sheet(count: ids.count, stored: sheet.stored) == sheet)
    }
  }
}
