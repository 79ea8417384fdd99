/// What the migrations find out about the data of the first release.
@Suite struct UpgradeTests {
  @Test(arguments: dialects) func `makers, senders and ties of the first release are known afterwards`(dialect: Dialect)
    async throws
  {
    let release = projectRoot + "/Tests/Releases/0.1.0"
    let record = try JSON(parsing: File.contents(of: release + ".json"))
    try await withSite(dialect, started: false) { site in
      let copy = try site.scratch.write("release", File.contents(of: release + ".db"))
      let recordedAt = try #require(Instant(rfc3339: record.at("time").text))
      site.clock.jump(by: recordedAt.seconds(since: site.clock.now))
      try Session(.sqlite(path: copy), clock: site.clock).transaction { sql in
        // The scheduled alert becomes that of a key which was revoked before the upgrade.
        try sql.run(
          """
          INSERT INTO audit (at, actor, actor_name, action, subject, detail)
          VALUES (0, 'key:gone', 'Gone', 'alert.update', \(record.at("scheduled").text), '{}')
          """)
        try sql.run(
          """
          INSERT INTO audit (at, actor, actor_name, action, subject, detail)
          VALUES (0, 'person:x', 'Berta', 'alert.approve', \(record.at("scheduled").text), \(#"{"revision": 1}"#))
          """)
        try sql.migrate(to: Plugins.standard.migrations)
      }
      _ = try Backup.restore(copy, to: site.database, replacing: false, migrations: Plugins.standard.migrations)
      try await site.start()
      try await site.settle()
      #expect(try await site.ok("GET /v1/keys")["items.*.created_by_name"] == ["admin"])
      #expect(try await site.alert(record.at("scheduled").text)["held_because"] == "sender_lost_rights")
      let revisions = try await site.ok("GET /v1/alerts/\(record.at("scheduled").text)/revisions")
      #expect(revisions["items.0.approved.by"] == "Berta")
      #expect(try await site.ok("GET /v1/templates")["items.*.name"] == ["Evacuate"])

      // The tracker's patient has two caretakers, and either may have tied it.
      let ana = try await site.signIn("ana@example.org")["token"].text
      let bensLink = try await site.ok("GET /v1/care-links", as: ana)["items.1"]
      try await site.ok("DELETE /v1/care-links/\(bensLink.at("id").text)", as: ana)
      let devices = try await site.ok("GET /v1/people/\(bensLink.at("patient").text)/devices", as: ana)
      #expect(devices["items.*.confirmed"] == [false])
    }
  }

  @Test(arguments: [true, false]) func `an exit is an incident after the upgrade only if the patient is still away`(
    isAway: Bool
  ) async throws {
    let release = projectRoot + "/Tests/Releases/0.1.0"
    let record = try JSON(parsing: File.contents(of: release + ".json"))
    try await withSite(started: false) { site in
      let copy = try site.scratch.write("release", File.contents(of: release + ".db"))
      let recordedAt = try #require(Instant(rfc3339: record.at("time").text))
      site.clock.jump(by: recordedAt.seconds(since: site.clock.now))
      try Session(.sqlite(path: copy), clock: site.clock).transaction { sql in
        if !isAway { try sql.run("UPDATE patients SET state = json_set(state, '$.watch.away', json('false'))") }
      }
      _ = try Backup.restore(copy, to: site.database, replacing: false, migrations: Plugins.standard.migrations)
      try await site.start()
      let ana = try await site.signIn("ana@example.org")["token"].text
      let care = try await site.ok("GET /v1/care", as: ana)["items.0"]
      #expect(care.at("incidents.*.alarm.title") == (isAway ? ["Tomás has left Home"] : []))
    }
  }
}
