/// Tests that call themselves actual, and messages that may be tests.
@Suite struct PossibleTestTests {
  private let doubtful = "<headline>TEST - River flood</headline>"

  @Test func `a test is known in its own language, and a doubt is no certainty`() async throws {
    let actions: [String: JSON] = [
      "<headline>Probewarnung zum Warntag</headline>": "ignore",
      "<description>Ceci est un exercice. Aucune action n’est requise.</description>": "ignore",
      "<description>Il s’agit d’un test du système FR-Alert.</description>": "ignore",
      "<headline>Mensaje de prueba de Protección Civil</headline>": "ignore",
      CAP.vtec("T.NEW.PXXX.TS.W"): "ignore",
      CAP.vtec("T.NEW.PXXX.TS.W") + CAP.vtec("O.NEW.PXXX.TS.A"): "hold",
      doubtful: "hold",
      "<description>EXERCICE - EXERCICE. Ceci est un exercice.</description>": "ignore",
      "<headline>Explosion beim Probealarm</headline>": "hold",
      "<headline>Tornado during Required Weekly Test</headline>": "hold",
      "<description>This is a test. Correction: a real tornado is on the ground.</description>": "hold",
      "<headline>Incendie à La Teste-de-Buch</headline>": "send",
      "<headline>Flood warning for the River Test</headline>": "send",
      "<headline>Übung: Hochwasser</headline>": "hold",
      "<headline>Simulacro de inundación</headline>": "hold",
      "<description>The river is high. This is a test.</description>": "hold",
      "<description>EXERCICE EXERCICE. Crue majeure.</description>": "hold",
      "<headline>Exercise caution near the river</headline>": "send",
      "<headline>Alerte : ceci n’est pas un exercice</headline>": "send",
      "<headline>Inundación. Esto no es un simulacro</headline>": "send",
      "<headline>Hochwasser. Dies ist keine Übung</headline>": "send",
      "<description>Have your well water ready for a test.</description>": "send",
    ]
    try await withSite { site in
      for (info, action) in actions {
        let verdict = try await site.verdict(on: site.cap("1", info: info))
        #expect(verdict["action"] == action, "\(info)")
      }
      let beside = site.message(CAP.info("Test message", in: "en"), CAP.info("Flood", in: "en"))
      #expect(try await site.verdict(on: beside)["action"] == "hold")
    }
  }

  private func approver(at site: Site) async throws -> Phone {
    try await site.register(9, as: site.staff("Olga").session)
  }

  @Test(arguments: dialects)
  func `it pages the approvers, and goes out after two minutes, a restart notwithstanding`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let phone = try await site.register(1, at: campus)
      let approver = try await approver(at: site)
      #expect(try await site.ingest(site.cap("1", info: doubtful)) == ["hold"])
      try await until { site.heard(by: approver, "aps.alert.title") == ["Is this warning a test?"] }
      try await site.ingest(
        site.cap("2", minute: 1, follows: "1", info: doubtful + "<instruction>Go up.</instruction>"))
      try await site.pass(60)
      #expect(site.heard(by: phone).isEmpty)
      #expect(try await site.ok("GET /v1/alerts?held=true")["items.*.held_because"] == ["may_be_test"])

      try await site.restart()
      try await site.pass(61)

      try await until { site.heard(by: phone).count == 1 }
    }
  }

  @Test func `it goes out at once if no approver can be reached`() async throws {
    try await withSite { site in
      let phone = try await site.register(1, at: campus)
      _ = try await site.staff("Olga")

      #expect(try await site.ingest(site.cap("1", info: doubtful)) == ["send"])
      #expect(site.heard(by: phone).count == 1)
    }
  }

  @Test func `it stays unsent once an approver has cancelled it`() async throws {
    try await withSite { site in
      let phone = try await site.register(1, at: campus)
      _ = try await approver(at: site)
      let alert = try await site.ok("POST /v1/ingest", raw: site.cap("1", info: doubtful).bytes)["items.0.alert"].text
      try await site.ok("POST /v1/alerts/\(alert)/cancel")
      try await site.pass(121)
      try await site.ingest(site.cap("2", minute: 1, follows: "1", info: doubtful))

      #expect(site.heard(by: phone).isEmpty)
    }
  }

  @Test func `a later message without the doubt lets it go at once`() async throws {
    try await withSite { site in
      let phone = try await site.register(1, at: campus)
      _ = try await approver(at: site)
      try await site.ingest(site.cap("1", info: doubtful))
      try await site.ingest(site.cap("2", minute: 1, follows: "1"))

      #expect(site.heard(by: phone, "aps.alert.title") == ["River flood"])
    }
  }
}
