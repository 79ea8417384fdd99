@Suite(.heavy) struct KannelTests {
  private let number = "+34600000001"

  private func withKannel(_ body: (Site, RealKannel) async throws -> Void) async throws {
    try await withSite(.sqlite, "{phone_region: ES}", started: false) { site in
      let kannel = try RealKannel()
      // Kannel and Tocsin each need the other's address before they start.
      let portHolder = try Wire(listens: false)
      defer { withExtendedLifetime(portHolder) {} }
      site.settings = site.settings.merging(["sms": kannel.settings, "listen": "\(portHolder.address)"])
      try await site.start()
      do {
        try await kannel.start(beside: site)
        try await site.importPeople("id,name,phone\np1,Resident 1,600 000 001")
        try await body(site, kannel)
      } catch {
        Issue.record(error)
      }
      try await kannel.stop()
    }
  }

  @Test func `long texts arrive whole in either alphabet, and their reports and replies come back`() async throws {
    try await withKannel { site, kannel in
      try await kannel.connectNetwork()
      for words in ["Inundación en el sótano. ", "Leave by the door [B] & wait, 5 €. "] {
        let body = String(repeating: words, count: 8) + "Fin."
        kannel.segments.change { $0 = [] }
        let id = try await site.publish(5, "body: '\(body)', reach: [{by: sms}]")
        try await until { try await site.alert(id)["channels.sms.received"] == 1 }
        try await until { kannel.segments.value.map(\.text).joined() == body }

        let segments = kannel.segments.value
        #expect(segments.count == SegmentedText(body).segments.count)
        #expect(
          segments.map { $0.header.suffix(2) } == segments.indices.map { [UInt8(segments.count), UInt8($0 + 1)] })
      }

      let asking = try await site.publish(5, "check_in: true, reach: [{by: sms}]")
      try await site.settleOutgoing()
      kannel.deliver("ucs2 %00S%00%ED", from: "600000001")
      try await until { try await site.ok("GET /v1/alerts/\(asking)/check-ins")["counts.safe"] == 1 }
      kannel.deliver("text STOP", from: "34600000001")
      try await until { try await site.listed("p1")["texts_stopped"] == true }
      let forged = try await site.call("GET /hooks/kannel/sms?secret=wrong&from=600000001&text=START", as: nil)
      #expect(forged.refuses(401))
    }
  }

  @Test(arguments: [["2&part=true", "1"], ["1", "2&part=true"]])
  func `a long text that has lost a segment has failed, in whichever order the reports come`(_ reports: [String])
    async throws
  {
    let web = try await Website()
    web.pages.change { $0["/send"] = { _ in Response(202, body: "0: Accepted".bytes) } }
    let secret = "0123456789abcdef"
    let kannel = "{url: '\(web.url)/send', username: a, password: b, reply_secret: \(secret)}"
    try await withSite(.sqlite, "{phone_region: US, sms: {from: '+12025550100', kannel: \(kannel)}}") { site in
      try await site.importPeople("id,name,phone\np1,Resident 1,+47 912 34 567")
      let id = try await site.publish(5, "body: \(String(repeating: "a", count: 200)), reach: [{by: sms}]")
      try await until { try await site.alert(id)["channels.sms.accepted"] == 1 }
      // The segment's header is bytes, so the report's address is read without the rest of the query.
      let field = try #require(web.visits.value.first?.target.firstMatch(of: /dlr-url=[^&]*/)).output
      let first = try Request.form(String(field))
      let report = try #require(first.json.at("dlr-url").text.firstMatch(of: /\/hooks\/.*status=/)).output
      for status in reports {
        try await site.ok("GET \(report)\(status)", as: nil)
      }
      let counts = try await site.alert(id)["channels.sms"]
      #expect([counts.at("failed"), counts.at("received")] == [1, 0])

      // Without its plus, this Norwegian number is also one of the United States.
      try await site.ok("GET /hooks/kannel/sms?secret=\(secret)&from=4791234567&text=SOS", as: nil)
      #expect(try await site.ok("GET /v1/help-requests")["items.*.name"] == ["Resident 1"])
    }
  }

  @Test func `a Kannel with no link to a carrier shows in the status, and a wrong password in the check`() async throws
  {
    try await withKannel { site, _ in
      #expect(try await Checkup(site.configuration).findings.contains(.good("Kannel takes the credential.")))
      try await site.publish(5, "reach: [{by: sms}]")
      try await site.settleOutgoing()
      #expect(try await site.warningCodes().contains("kannel_has_no_link"))

      try site.set("{sms: {kannel: {password: wrong}}}")
      let findings = try await Checkup(site.configuration).findings
      #expect(findings.contains { "\($0)".contains("Kannel cannot be used: Kannel answers 403") })
    }
  }
}
