@Suite(.heavy) struct StoreTests {
  private static let first = Migration(
    1, "notes", "CREATE TABLE notes (id {serial}, body TEXT, size DOUBLE PRECISION, raw {bytes})")
  private static let second = Migration(2, "more", "ALTER TABLE notes ADD COLUMN extra BIGINT")

  @Test(arguments: dialects) func `values stay values`(dialect: Dialect) throws {
    let scratch = try Scratch()
    try Session(dialect.fresh(in: scratch)).transaction { sql in
      try sql.migrate(to: [Self.first])
      let body = "'); DROP TABLE notes; -- ? {in} é"
      let raw = Bytes([0, 255])
      let id = try sql.insert("INSERT INTO notes (body, size, raw) VALUES (\(body), \(-0.5), \(raw))")
      let note: SQL = "FROM notes WHERE id \(in: [id, 99])"

      #expect(try sql.value("SELECT body \(note)", as: String.self) == body)
      #expect(try sql.value("SELECT size \(note)", as: Double.self) == -0.5)
      #expect(try sql.value("SELECT raw \(note)", as: Bytes.self) == raw)
      #expect(try sql.count("SELECT SUM(id * -123456789) FROM notes") == -123_456_789)
    }
  }

  @Test(arguments: dialects) func `a job that fails takes back only its own changes`(dialect: Dialect) async throws {
    let scratch = try Scratch()
    let store = try await Store(dialect.fresh(in: scratch), migrations: [Self.first])
    let hooks = Shared(0)
    await withTaskGroup { group in
      for number in 0..<200 {
        group.addTask {
          try? await store.write { sql in
            try sql.run("INSERT INTO notes (size) VALUES (\(Double(number)))")
            sql.afterCommit { hooks.change { $0 += 1 } }
            if number % 2 == 1 { try sql.run("SELECT nothing FROM nowhere") }
          }
        }
      }
    }
    let sizes = try await store.read { try $0.values("SELECT size FROM notes ORDER BY size", as: Double.self) }
    #expect(sizes == Array(stride(from: 0, to: 200, by: 2)))
    #expect(hooks.value == 100)
    await store.close()
  }

  @Test(arguments: dialects) func `migrations run once, keep the data, and a newer database is refused`(
    dialect: Dialect
  ) throws {
    let scratch = try Scratch()
    let session = try Session(dialect.fresh(in: scratch))
    try session.transaction { sql in
      try sql.migrate(to: [Self.first])
      try sql.run("INSERT INTO notes (body) VALUES ('kept')")
    }
    for _ in 0..<2 { try session.transaction { try $0.migrate(to: [Self.first, Self.second]) } }
    let bodies: [String] = try session.transaction { sql in
      try sql.all("SELECT body, extra FROM notes") { try $0["body"] }
    }
    let refusal = complaint { try session.transaction { try $0.migrate(to: [Self.first]) } }
    #expect(bodies == ["kept"])
    #expect(refusal.contains("newer release"))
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
      var rows: Set<Int64> = []
      for _ in 0..<30 {
        let highest: Int64 = 1 << Int.random(in: 1...62, using: &random)
        rows.insert(.random(in: 1...highest, using: &random))
      }
      let ids = rows.sorted().map { Device.ID(row: $0) }
      #expect(try PackedIDs.unpack(PackedIDs.pack(ids)) == ids)

      var outcomes = BatchOutcomes(count: ids.count)
      for index in ids.indices {
        outcomes.set(Outcome.allCases.randomElement(using: &random) ?? .pending, at: index)
        if random.next() % 20 == 0 { outcomes.noteFailedTry("Reason\(random.next() % 3)", at: index) }
        if random.next() % 20 == 0 { outcomes.doubt(index) }
      }
      #expect(BatchOutcomes(count: ids.count, stored: outcomes.stored) == outcomes)
    }
  }
}
