@Suite(.heavy) struct KannelTests {
  private let number = "+34600000001"

  private func withKannel(_ body: (Site, RealKannel) async throws -> Void) async throws {
    try await withSite(.sqlite, "{phone_region: ES}", started: false) { site in
      let kannel = try RealKannel()
      // Kannel and Tocsin each need the other's address before they start.
      let port = try Wire(listens: false).address.port
      site.settings = site.settings.merging(["sms": kannel.settings, "listen": "127.0.0.1:\(port)"])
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
