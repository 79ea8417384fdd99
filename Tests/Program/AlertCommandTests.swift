@Suite(.heavy) struct AlertCommandTests {
  private func tocsin(_ site: Site, _ words: String..., key: String = Site.admin) async throws -> Program {
    let program = try Program([Program.tocsin] + words, environment: ["TOCSIN_URL": site.url, "TOCSIN_KEY": key])
    try await program.wait()
    return program
  }

  @Test func `an alert is sent, listed, followed, updated and ended`() async throws {
    try await withSite { site in
      let phone = try await site.register(1)
      let sent = try await tocsin(site, "send", "--everyone", "--print-json", "--title", "Gas\u{1B}[2J\nleak", "Leave.")
      let id = try JSON(parsing: sent.output).at("id").text

      let table = try await tocsin(site, "list").output
      #expect(table.contains(id) && table.contains("1 of 1") && table.contains("Gas [2J leak"))
      let found = try await tocsin(site, "list", "--json", "--search", "nothing").output
      #expect(found == "[]\n")
      let followed = try await tocsin(site, "follow", id, "--json").output
      #expect(try JSON(parsing: followed).at("counts.accepted") == 1)

      let updated = try await tocsin(site, "update", id, "Stay out.", "--link", "https://example.org/gas")
      #expect(updated.output.contains("1 accepted"))
      let quiet = try await tocsin(site, "update", id, "--quiet", "--ttl", "600")
      #expect(quiet.output.contains("No further push"))
      let stopped = try await tocsin(site, "cancel", id)
      let afterStop = try await tocsin(site, "follow", id)
      #expect(afterStop.status == 0 && afterStop.output.contains("no all-clear"))
      #expect(stopped.output.contains("told nothing"))
      let ended = try await tocsin(site, "cancel", id, "It is safe.", "--json").output
      #expect(try JSON(parsing: ended).at("kind") == "all_clear")
      #expect(site.heard(by: phone) == ["Leave.", "Stay out.", "It is safe."])
      #expect(site.heard(by: phone, "tocsin.url") == [.null, "https://example.org/gas", .null])
    }
  }

  @Test func `an alert that told nobody fails its command, also with JSON`() async throws {
    try await withSite { site in
      let id = try await site.publish()
      let followed = try await tocsin(site, "follow", id, "--json")
      #expect(followed.status == 1 && followed.errors.contains("No device"))
      #expect(try JSON(parsing: followed.output).at("counts.targeted") == 0)
    }
  }

  @Test func `an update drops no translation unasked`() async throws {
    try await withSite { site in
      try await site.register(1)
      let id = try await site.publish(3, "translations: {es: {body: Salga.}}")
      let refused = try await tocsin(site, "update", id, "Stay.")
      #expect(refused.status == 2 && refused.errors.contains("--drop-translations"))
      let allowed = try await tocsin(site, "update", id, "Stay.", "--drop-translations")
      #expect(allowed.status == 0)
    }
  }

  @Test func `a key keeps to what it was made with, until it is revoked`() async throws {
    try await withSite { site in
      try await site.register(1, "topics: [ops]")
      let key = try await tocsin(site, "keys", "make", "Pager", "--topic", "ops", "--max-priority", "3").output.trimmed
      let within = try await tocsin(site, "send", "--topic", "ops", "Disk", key: key)
      let tooWide = try await tocsin(site, "send", "--everyone", "Disk", key: key)
      let tooLoud = try await tocsin(site, "send", "--topic", "ops", "--priority", "4", "Disk", key: key)
      #expect([within.status, tooWide.status, tooLoud.status] == [0, 1, 1])

      let table = try await tocsin(site, "keys", "list").output
      #expect(table.contains("topics: ops") && !table.contains(key))
      let id = try await JSON(parsing: tocsin(site, "keys", "list", "--json").output).at("0.id").text
      _ = try await tocsin(site, "keys", "revoke", id)
      let revoked = try await tocsin(site, "list", key: key)
      #expect(revoked.errors.contains("revoked"))
    }
  }
}
