/// What the words and codes of a message say about whether it warns of anything.
@Suite struct WordingTests {
  struct GreenEntry: Sendable {
    let title: String
    let severity: String
    let action: String
  }

  private func action(forInfo info: String, at site: Site) async throws -> JSON {
    let report = try await site.ok("POST /v1/ingest?dry_run=true", raw: site.cap("1", info: info).bytes)
    return report["items.0.action"]
  }

  /// The code by which the US National Weather Service says what a message does to a freeze watch.
  private func vtec(_ action: String) -> String {
    let code = "/O.\(action).KXXX.FZ.A.0001.000000T0000Z-290101T0000Z/"
    return "<parameter><valueName>VTEC</valueName><value>\(code)</value></parameter>"
  }

  @Test func `only words that leave no doubt make a message a test`() async throws {
    let warnings = [
      "<headline>Latest message on the dam: leave now</headline>",
      "<headline>This is not a test message</headline>",
      "<headline>Explosion at the weekly test range</headline>",
      "<headline>Kein Probealarm! Hochwasser</headline>",
      "<headline>Disregard previous test message. Real evacuation</headline>",
      "<description>This is a test of our resolve. Evacuate now.</description>",
      "<description>This is a testing site fire.</description>",
      "<headline>Monthly test</headline><description>This is NOT a test. A real fire has started.</description>",
    ]
    let tests = [
      "<headline>ADR Test Message</headline>",
      "<event>Required Weekly Test</event>",
      "<headline>Bundesweiter Probealarm 2026</headline>",
      "<description>This is a test. No action.</description>",
      "<event>Test</event>",
      "<description>This is only a test.</description>",
      "<headline>Monthly test of the sirens</headline>",
    ]

    try await withSite { site in
      for info in warnings {
        let taken = try await action(forInfo: info, at: site)
        #expect(taken == "send", "\(info)")
      }
      for info in tests {
        let taken = try await action(forInfo: info, at: site)
        #expect(taken == "ignore", "\(info)")
      }
    }
  }

  @Test(arguments: [
    GreenEntry(title: "Green Wind Warning issued for Spain - Madrid", severity: "Moderate", action: "ignore"),
    GreenEntry(title: "Green River flood", severity: "Moderate", action: "send"),
    GreenEntry(title: "Green River Warning issued for Utah", severity: "Severe", action: "send"),
  ])
  func `only the colour green means that all is well`(entry: GreenEntry) async throws {
    let words = "<title>\(entry.title)</title><severity>\(entry.severity)</severity>"
    let feed = "<feed><entry><id>1</id>\(words)<polygon>1,1 1,2 2,2 1,1</polygon></entry></feed>"
    try await withSite { site in
      let actions = try await site.ingest(feed)

      #expect(actions == [entry.action].json)
    }
  }

  @Test(arguments: ["Alert", "Update"])
  func `a watch that a warning has replaced ends in silence`(messageType: String) async throws {
    let area = """
      <circle>\(campus.lat),\(campus.lon) 2</circle><geocode><valueName>UGC</valueName><value>OKZ001</value></geocode>
      """
    try await withSite { site in
      let phone = try await site.register(1, at: campus)
      try await site.ingest(site.cap("watch", info: vtec("NEW"), area: area))
      let upgraded = vtec("UPG") + "<urgency>Past</urgency><instruction>Cover plants.</instruction>"
      let stub = site.cap("stub", minute: 5, head: "<msgType>\(messageType)</msgType>", info: upgraded, area: area)

      let actions = try await site.ingest(stub)

      #expect(actions == ["cancel"])
      #expect(site.heard(by: phone, "tocsin.kind") == ["disaster"])
      let disasters = try await site.ok("GET /v1/disasters")
      #expect(disasters.items.isEmpty)
    }
  }
}
