/// The letters that verify an address and reset a password.
@Suite struct AccountMailTests {
  private let confirmReset = "POST /v1/password-resets/confirm"
  /// The seconds for which a link resets a password.
  private let resetLifetime = 3600.0

  @Test(arguments: dialects)
  func `mailed links verify and reset, each once and for a while`(dialect: Dialect) async throws {
    try await withSite(dialect, started: false) { site in
      let mailbox = try await site.startWithMailbox()
      let ana = try await site.person("Ana", "language: es")
      func mailedToken(about subject: String) async throws -> Substring {
        let letter = try await mailbox.letter(to: ana, about: subject)
        let link = letter.firstMatch(of: /https:\/\/alerts.example.org\S+token=(?<token>\w+)/)
        return try #require(link).token
      }

      // The first link verifies the address, and can do nothing else.
      let verification = try await mailedToken(about: "Confirme su dirección")
      let pageWithMarkup = try await site.ok("GET /account/verify?token=%22%3E%3Cb%3E", as: nil)
      let misused = try await site.call(confirmReset, "{token: '\(verification)', password: stolen one}")
      #expect(pageWithMarkup.body.text.contains("&#34;&#62;&#60;b"))
      #expect(misused.refuses(400))
      try await site.ok("POST /account/verify", raw: "token=\(verification)".bytes, as: nil)
      let profile = try await site.ok("GET /v1/people/me", as: ana.session)
      #expect(profile["email_verified"] == true)

      // Asking for a reset does not show who has an account, and its link works once.
      let phone = try await site.register(1, as: ana.session)
      for email in ["nobody@example.org", ana.email] {
        let asked = try await site.call("POST /v1/password-resets", "{email: \(email)}")
        #expect(asked.status == 202)
      }
      let resetToken = try await mailedToken(about: "contraseña")
      let reset = "{token: '\(resetToken)', password: a new password}"
      try await site.ok(confirmReset, reset, as: nil)
      let secondUse = try await site.call(confirmReset, reset, as: nil)
      #expect(secondUse.refuses(400, "used"))

      // The reset ends the old password and the old sessions, and unties their devices.
      let withOldPassword = try await site.signIn(ana.email)
      let withNewPassword = try await site.signIn(ana.email, password: "a new password")
      let withOldSession = try await site.call("GET /v1/sessions", as: ana.session)
      let device = try await site.ok("GET /v1/devices/\(phone.id)")
      #expect(withOldPassword.status == 401)
      #expect(withNewPassword.status == 201)
      #expect(withOldSession.refuses(401))
      #expect(device["person"] == .null)

      // A link that is not used expires.
      try await site.ok("POST /v1/password-resets", "{email: \(ana.email)}")
      try await until { mailbox.letters.count == 3 }
      site.clock.jump(by: resetLifetime + 1)
      let expiredToken = try await mailedToken(about: "contraseña")
      let tooLate = try await site.call(confirmReset, "{token: '\(expiredToken)', password: far too late}")
      #expect(tooLate.refuses(400))
    }
  }

  @Test func `mail waits out a server that is down, and the status says so`() async throws {
    let closedPort = try Wire(listens: false)
    // No other test can get the port while this one holds it.
    defer { withExtendedLifetime(closedPort) {} }
    try await withSite(.sqlite, "{smtp: {url: 'smtp://\(closedPort.address)', from: tocsin@example.org}}") { site in
      let ana = try await site.person("Ana")
      try await until { try await site.ok("GET /v1/status")["mail.state"] == "failing" }

      let mailbox = try await site.addMailbox()
      try await site.restart()
      site.clock.jump(by: 100)

      try await mailbox.letter(to: ana, about: "Confirm")
    }
  }
}
