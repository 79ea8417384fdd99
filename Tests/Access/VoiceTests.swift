/// Nobody is woken, or reassured, in a name that a stranger has chosen.
@Suite struct VoiceTests {
  @Test(arguments: dialects) func `a run's contact hears it quietly until they agree, and the runner is told`(
    dialect: Dialect
  ) async throws {
    try await withSite(dialect) { site in
      let runner = try await site.person("Runner")
      let contact = try await site.person("Contact")
      let runnersPhone = try await site.register(1, as: runner.session)
      let phone = try await site.register(2, as: contact.session)
      func runLate() async throws -> Reply {
        let fields = "{contact: \(contact.email), back_within: 60, still_after: 3600}"
        let run = try await site.ok("POST /v1/runs/live", fields, as: runner.session)
        try await site.settle()
        try await site.pass(61)
        try await site.ok("DELETE /v1/runs/\(run.id)", as: runner.session)
        try await site.settle()
        return run
      }

      #expect(try await runLate()["warning"].text.contains("has not agreed"))
      #expect(try await site.ok("GET /v1/run-contacts", as: contact.session)["items.*.runner_name"] == ["Runner"])
      try await site.ok("PUT /v1/run-contacts/\(runner.id)", as: contact.session)
      #expect(try await runLate()["contact_agreed"] == true)
      try await site.ok("DELETE /v1/run-contacts/\(runner.id)", as: contact.session)
      #expect(try await runLate()["contact_agreed"] == false)

      let heard = site.heard(by: phone, "tocsin").map { "\($0.at("kind").text) \($0.at("priority"))" }
      let quietly = ["run_overdue 1", "run_back 1"]
      #expect(heard == ["run_contact 1"] + quietly + ["run_overdue 4", "run_back 3"] + quietly)
      #expect(site.heard(by: runnersPhone, "aps.alert.title").last == "Contact is no longer your contact for runs")
    }
  }

  @Test func `a run that was live at the upgrade still wakes its contact`() async throws {
    try await withSite { site in
      let runner = try await site.person("Runner")
      let contact = try await site.person("Contact")
      try await site.register(1, as: runner.session)
      let phone = try await site.register(2, as: contact.session)
      try await site.ok("POST /v1/runs/live", "{contact: \(contact.email), back_within: 60}", as: runner.session)
      _ = try Session(site.database).transaction { sql in
        try sql.run("UPDATE runs SET watch = json_remove(watch, '$.needs_agreement')")
      }
      try await site.pass(61)
      #expect(site.heard(by: phone, "tocsin.priority").contains(4))
    }
  }

  @Test(arguments: dialects) func `only an account's own name is vouched for`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let ana = try await site.person("Ana")
      let eve = try await site.person("Eve")
      try await site.register(1, as: ana.session)
      try await site.register(2, as: eve.session)
      let stranger = try await site.register(3)
      let alert = try await site.publish(4, "check_in: true")
      for secret in [ana.session, eve.session, stranger.secret] {
        try await site.ok("POST /v1/alerts/\(alert)/check-ins", "{status: safe, listed: true, name: Ana}", as: secret)
        try await site.ok("POST /v1/help-requests", "{name: Ana}", as: secret)
      }

      let expected: JSON = [true, false, false]
      #expect(try await site.ok("GET /v1/alerts/\(alert)/safe", as: ana.session)["items.*.name_vouched"] == expected)
      #expect(try await site.ok("GET /v1/alerts/\(alert)/check-ins")["items.*.name_vouched"] == expected)
      #expect(try await site.ok("GET /v1/help-requests")["items.*.name_vouched"] == expected)
      let rows = try await site.ok("GET /v1/alerts/\(alert)/check-ins/export").body.text.split(
        whereSeparator: \.isNewline)
      #expect(
        rows.map { $0.split(separator: ",", omittingEmptySubsequences: false)[5] } == [
          "name_vouched", "true", "false", "false",
        ])
    }
  }
}
