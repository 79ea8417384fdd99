@Suite struct WordingTests {
  private func action(_ info: String, at site: Site) async throws -> JSON {
    try await site.ok("POST /v1/ingest?dry_run=true", raw: site.cap("1", info: info).bytes)["items.0.action"]
  }

  @Test func `only words that leave no doubt make a message a test`() async throws {
    let real = [
      "<headline>Latest message on the dam: leave now</headline>", "<headline>This is not a test message</headline>",
      "<headline>Explosion at the weekly test range</headline>", "<headline>Kein Probealarm! Hochwasser</headline>",
      "<headline>Disregard previous test message. Real evacuation</headline>",
      "<description>This is a test of our resolve. Evacuate now.</description>",
      "<description>This is a testing site fire.</description>",
      "<headline>Monthly test</headline><description>This is NOT a test. A real fire has started.</description>",
    ]
    let tests = [
      "<headline>ADR Test Message</headline>", "<event>Required Weekly Test</event>",
      "<headline>Bundesweiter Probealarm 2026</headline>", "<description>This is a test. No action.</description>",
      "<event>Test</event>", "<description>This is only a test.</description>",
      "<headline>Monthly test of the sirens</headline>",
    ]
    try await withSite { site throws in
      for info in real { #expect(try await action(info, at: site) == "send", "\(info)") }
      for info in tests { #expect(try await action(info, at: site) == "ignore", "\(info)") }
    }
  }

  @Test(arguments: [
    ("Green Wind Warning issued for Spain - Madrid", "Moderate", "ignore"), ("Green River flood", "Moderate", "send"),
    ("Green River Warning issued for Utah", "Severe", "send"),
  ])
  func `only the colour green means that all is well`(title: String, severity: String, action: String) async throws {
    let entry = "<id>1</id><title>\(title)</title><severity>\(severity)</severity><polygon>1,1 1,2 2,2 1,1</polygon>"
    try await withSite { site throws in
      #expect(try await site.ingest("<feed><entry>\(entry)</entry></feed>") == [action].json)
    }
  }

  @Test(arguments: ["Alert", "Update"]) func `a watch that a warning has replaced ends in silence`(type: String)
    async throws
  {
    func codes(_ action: String) -> String {
      "<parameter><valueName>VTEC</valueName><value>/O.\(action).KXXX.FZ.A.0001.000000T0000Z-290101T0000Z/</value></parameter>"
    }
    let area = """
      <circle>\(campus.lat),\(campus.lon) 2</circle><geocode><valueName>UGC</valueName><value>OKZ001</value></geocode>
      """
    try await withSite { site in
      let phone = try await site.register(1, at: campus)
      try await site.ingest(site.cap("watch", info: codes("NEW"), area: area))
      let stub = site.cap(
        "stub", minute: 5, head: "<msgType>\(type)</msgType>",
        info: codes("UPG") + "<urgency>Past</urgency><instruction>Cover plants.</instruction>", area: area)
      #expect(try await site.ingest(stub) == ["cancel"])
      #expect(site.heard(by: phone, "tocsin.kind") == ["disaster"])
      #expect(try await site.ok("GET /v1/disasters").items.isEmpty)
    }
  }

  @Test func `a message whose holes would be copied without bound is refused by name`() async throws {
    let shapes = (0..<400).map { "<polygon>0,0 0,9 9,9 9,\(Double($0) / 1000) 0,0</polygon>" }.joined()
    let hole = "<geocode><valueName>EXCLUDE_POLYGON</valueName><value>1,1 1,2 2,2 1,1</value></geocode>"
    try await withSite { site throws in
      let message = site.cap("holes", area: shapes + String(repeating: hole, count: 400))
      #expect(try await site.ok("POST /v1/ingest", raw: message.bytes)["items.0.reason"].text.contains("vertices"))
    }
  }
}
