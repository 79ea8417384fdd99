@Suite struct SOSTests {
  /// Presses within ten seconds are one. This is just past that.
  private let separatePress = 11.0
  /// The server looks after 15 seconds whether an SOS has reached anyone. This is just past that.
  private let reachCheck = 16.0

  @Test(arguments: dialects)
  func `presses within ten seconds are one, and a later one starts the repeats again`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let family = try await Family(site)
      func press() async throws {
        let answer = try await family.pressSOS()
        #expect(answer["called"] == 1)
        try await site.settle()
      }

      try await press()
      try await press()
      #expect(family.told().count == 1)

      try await site.pass(separatePress)
      try await press()
      #expect(family.told().count == 2)

      // The repeats end after the twentieth.
      for _ in 0..<22 {
        try await site.pass(CareTime.nextRepeat)
      }
      #expect(family.told().count == 22)

      try await press()
      try await site.pass(CareTime.nextRepeat)
      #expect(family.told() == Array(repeating: "sos 5", count: 24))
    }
  }

  @Test func `an SOS that can reach no caretaker says so, and the operator was warned`() async throws {
    try await withSite(.sqlite, "{web_app: {emergency_number: '112'}}") { site in
      let family = try await Family(site)
      let warningsWithPhone = try await site.warningCodes()
      #expect(!warningsWithPhone.contains("no_caretaker_reachable"))

      try await site.ok("DELETE /v1/devices/\(family.phone.id)")
      let warningsWithoutPhone = try await site.warningCodes()
      #expect(warningsWithoutPhone.contains("no_caretaker_reachable"))

      let answer = try await family.pressSOS()
      #expect(answer["called"] == 0)
      #expect(answer["message"].text.contains("112"))
    }
  }

  @Test func `a press is not merged with one that reached nobody, nor new words with a bare press`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      try await site.ok("DELETE /v1/devices/\(family.phone.id)")
      try await family.pressSOS()
      let newPhone = try await site.register(9, as: family.caretaker.session)

      try await family.pressSOS()
      try await site.settle()
      try await site.ok("POST /v1/help-requests", "{text: I fell}", as: family.tracker.secret)
      try await site.settle()

      let hasWords = site.heard(by: newPhone).map { $0.text.contains("I fell") }
      #expect(hasWords == [false, true])
    }
  }

  @Test(arguments: [true, false])
  func `a patient hears when their SOS turns out to reach nobody`(isCaretakersPhoneDead: Bool) async throws {
    try await withSite { site in
      let family = try await Family(site)
      let patientsPhone = try await site.register(9, "person: '\(family.patient)'", as: family.caretaker.session)
      if isCaretakersPhoneDead {
        await site.mock.change { $0.behaviour.tokens[family.phone.token] = "Unregistered" }
      }

      try await site.ok("POST /v1/sos", as: patientsPhone.secret)
      try await site.settle()
      try await site.pass(reachCheck)

      let expected: [JSON] = isCaretakersPhoneDead ? ["Your caretakers were not reached"] : []
      #expect(site.heard(by: patientsPhone, "aps.alert.title") == expected)
    }
  }
}
