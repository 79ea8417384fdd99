/// How a caretaker is linked to a patient, and what ends with the link.
@Suite struct CareLinkTests {
  /// A fix so many metres east of the campus, which is `age` seconds old when it is sent.
  private struct PastFix {
    let metres: Double
    let age: Double
  }

  @Test(arguments: dialects)
  func `when a link ends, access and repeats end at once and the others are told`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let family = try await Family(site)
      let nurse = try await family.invite("Nuria")
      try await family.walk(0, 300)

      try await site.ok("DELETE /v1/care-links/\(nurse.link)", as: nurse.user.session)
      try await site.pass(CareTime.nextRepeat)
      #expect(family.told(nurse.phone) == ["zone_exit 4"])
      #expect(family.told().count == 2)
      #expect(site.heard(by: family.phone).contains("Nuria no longer gets alerts about Tomás."))

      let phoneList = try await site.list(of: nurse.phone)
      let inbox = try await site.inbox(of: nurse.user)
      #expect(phoneList.items.isEmpty)
      #expect(inbox.items.isEmpty)

      // The tracker stays the patient's when the caretaker who set it up signs out.
      try await site.ok("DELETE /v1/sessions/current", as: family.caretaker.session)
      let tracker = try await site.ok("GET /v1/devices/\(family.tracker.id)")
      #expect(tracker["person"].text == family.patient)
    }
  }

  @Test(arguments: dialects)
  func `history is kept only while there is a link, and codes cannot be guessed at leisure`(dialect: Dialect)
    async throws
  {
    let codeLifetime = 15 * CareTime.minute
    let allowedGuesses = 10
    try await withSite(dialect) { site in
      let patient = try await site.person("Ben")
      let caretaker = try await site.person("Ana")
      let phone = try await site.register(1, at: campus)
      try await site.ok("PUT /v1/devices/\(phone.id)/person", "{session: \(patient.session)}", as: phone.secret)
      try await site.locate(phone, at: campus)
      func newCode() async throws -> String {
        try await site.ok("POST /v1/people/me/pairing-codes", as: patient.session)["code"].text
      }
      func pair(with code: String) async throws -> Reply {
        try await site.call("POST /v1/care-links", "{code: '\(code)'}", as: caretaker.session)
      }

      let staleCode = try await newCode()
      site.clock.jump(by: codeLifetime + 1)
      let tooLate = try await pair(with: staleCode)
      let historyBeforeLink = try site.count("SELECT COUNT(*) FROM history")
      #expect(tooLate.refuses(400))
      #expect(historyBeforeLink == 0)

      let link = try await pair(with: newCode()).id
      let links = try await site.ok("GET /v1/care-links", as: patient.session)
      #expect(links["items.*.caretaker_name"] == ["Ana"])

      let fixes = [
        PastFix(metres: 0, age: 9000),
        PastFix(metres: 20, age: 8000),
        PastFix(metres: 20, age: 5000),
        PastFix(metres: 90, age: 10),
        PastFix(metres: 300, age: 2000),
      ]
      for fix in fixes {
        try await site.locate(phone, at: east(fix.metres), age: fix.age)
      }
      let history = try await site.ok("GET /v1/people/\(patient.id)/locations", as: caretaker.session)
      let longitudes = history.items.map { $0.at("lon").double }
      #expect(longitudes == [east(90).lon, east(300).lon, east(20).lon, east(0).lon])

      try await site.settle()
      let refresh = try await site.ok("POST /v1/people/\(patient.id)/refresh", as: caretaker.session)
      try await site.settle()
      #expect(refresh["devices"] == 1)
      #expect(site.pushes.last?.headers["apns-push-type"] == "background")

      try await site.ok("DELETE /v1/care-links/\(link)", as: patient.session)
      let historyAfterLink = try site.count("SELECT COUNT(*) FROM history")
      #expect(historyAfterLink == 0)

      for _ in 0..<allowedGuesses {
        _ = try await pair(with: "WRONG234")
      }
      let afterGuessing = try await pair(with: newCode())
      #expect(afterGuessing.refuses(429))
    }
  }
}
