/// What a token, a former care link or an unverified address no longer gives.
@Suite struct TakingOverTests {
  private func registerAgain(_ phone: Phone, at site: Site, as secret: String? = nil) async throws -> Reply {
    try await site.call("POST /v1/devices", "{platform: apns, token: \(phone.token)}", as: secret)
  }

  private func positions(exportedBy user: User, at site: Site) async throws -> JSON {
    try await site.ok("GET /v1/people/me/export", as: user.session)["devices.0.positions.*.kind"]
  }

  // MARK: Tokens

  @Test(arguments: dialects) func `a device that changes hands keeps no position, spot or past area alert`(
    dialect: Dialect
  ) async throws {
    try await withSite(dialect) { site in
      let eve = try await site.person("Eve")
      let phone = try await site.register(1, at: campus)
      try await site.ok("PUT /v1/devices/\(phone.id)/spots", "[{\(east(900).fields)}]", as: phone.secret)
      let everywhere = try await site.publish(3, "ttl: 60")
      try await site.send(3, "ttl: 60, audience: {area: \(campus.circle(50))}", expecting: "accepted 1")
      try await site.pass(61)
      #expect(try await site.list(of: phone).items.count == 2)

      try await site.register(1, as: eve.session)
      #expect(try await positions(exportedBy: eve, at: site) == [])
      #expect(try await site.inbox(of: eve)["items.*.id"] == [everywhere].json)
    }
  }

  @Test func `a shared phone keeps its position for the same person, and not for the next`() async throws {
    try await withSite { site in
      let ana = try await site.person("Ana")
      let ben = try await site.person("Ben")
      let phone = try await site.register(1, at: campus)
      for (user, expected) in [(ana, ["fix"]), (ana, ["fix"]), (ben, [])] as [(User, [String])] {
        try await site.ok("PUT /v1/devices/\(phone.id)/person", "{session: \(user.session)}", as: phone.secret)
        #expect(try await positions(exportedBy: user, at: site) == expected.json)
        try await site.ok("DELETE /v1/devices/\(phone.id)/person", as: phone.secret)
      }
    }
  }

  @Test func `a token alone does not take a device out of a restricted topic`() async throws {
    try await withSite { site in
      let eve = try await site.person("Eve")
      let phone = try await site.register(1, "topics: [police]")
      try await site.ok("PUT /v1/topics/police", "{restricted: true}")

      for stranger in [nil, eve.session] {
        #expect(try await registerAgain(phone, at: site, as: stranger).refuses(409, "restricted topic"))
      }
      #expect(try await registerAgain(phone, at: site, as: phone.secret).status == 200)
      #expect(try await registerAgain(phone, at: site, as: Site.admin).status == 200)
    }
  }

  @Test func `saveID leaves a device its secret and its position`() async throws {
    try await withSite { site in
      let phone = try await site.register(1, at: campus)
      try await site.ok("POST /legacy/saveID", raw: "uid=\(phone.token)".bytes, as: nil)
      #expect(try await site.call("GET /v1/devices/\(phone.id)", as: phone.secret).status == 200)
      #expect(try await site.dryRun("area: \(campus.circle(50))")["recipients"] == 1)
    }
  }

  // MARK: Former caretakers

  /// Ana has tied the family's tracker, and leaves. Ben stays.
  private func withFormerCaretaker(
    _ dialect: Dialect = .sqlite, walkingFirst distances: [Double],
    _ body: (Family, _ ben: User, _ bensPhone: Phone) async throws -> Void
  ) async throws {
    try await withSite(dialect) { site in
      let family = try await Family(site)
      let ben = try await family.invite("Ben")
      for metres in distances { try await family.walk(metres) }
      let link = try await site.ok("GET /v1/care-links", as: family.caretaker.session)["items.0.id"].text
      try await site.ok("DELETE /v1/care-links/\(link)", as: ben.user.session)
      try await site.settle()
      try await body(family, ben.user, ben.phone)
    }
  }

  @Test(arguments: dialects) func `a former caretaker's tracker ends no alarm until another confirms it`(
    dialect: Dialect
  ) async throws {
    try await withFormerCaretaker(dialect, walkingFirst: [0, 400]) { family, ben, phone in
      let site = family.site
      let path = "/v1/people/\(family.patient)"
      #expect(site.heard(by: phone, "aps.alert.title").contains("Check the devices of Tomás"))
      let device = try await site.ok("GET \(path)/devices", as: ben.session)["items.0"]
      #expect(device.at("confirmed") == false)
      #expect(device.at("tied_by_name") == "Ana")

      try await family.walk(0)
      let care = try await site.ok("GET \(path)/care", as: ben.session)
      #expect(care["state"] == "outside")
      #expect(care["open_alerts"].array?.count == 1)

      let confirm = "POST \(path)/devices/\(family.tracker.id)/confirm"
      #expect(try await site.call(confirm, as: family.caretaker.session).status == 404)
      try await site.ok(confirm, as: ben.session)
      try await family.walk(0)
      #expect(try await site.ok("GET \(path)/care", as: ben.session)["open_alerts"] == [])
    }
  }

  @Test func `it can still raise an alarm, which its return ends once it is confirmed`() async throws {
    try await withFormerCaretaker(walkingFirst: [0]) { family, ben, phone in
      let site = family.site
      let path = "/v1/people/\(family.patient)"
      try await family.walk(400)
      #expect(family.told(phone) == ["zone_exit 4"])
      #expect(try await site.ok("GET \(path)/care", as: ben.session)["state"] == "outside")
      try await family.walk(0)
      #expect(try await site.ok("GET \(path)/care", as: ben.session)["state"] == "outside")

      try await site.ok("POST \(path)/devices/\(family.tracker.id)/confirm", as: ben.session)
      try await family.walk(0)
      #expect(try await site.ok("GET \(path)/care", as: ben.session)["open_alerts"] == [])
    }
  }

  @Test(arguments: ["POST /v1/sos", "POST /v1/help-requests"])
  func `its call for help still reaches the caretakers`(route: String) async throws {
    try await withFormerCaretaker(walkingFirst: []) { family, _, phone in
      #expect(try await family.site.ok(route, as: family.tracker.secret)["called"] == 1)
      try await family.site.settle()
      #expect(family.told(phone) == ["sos 5"])
      #expect(family.told() == [])
    }
  }

  @Test(arguments: dialects) func `a phone that a former caretaker tied gets only public alerts`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let tom = try await site.person("Tom")
      let eve = try await site.person("Eve")
      let code = try await site.ok("POST /v1/people/me/pairing-codes", as: tom.session)["code"].text
      let link = try await site.ok("POST /v1/care-links", "{code: '\(code)'}", as: eve.session).id
      let own = try await site.register(1, as: tom.session)
      let tied = try await site.register(2, "person: '\(tom.id)', topics: [ward]", as: eve.session)
      try await site.ok("DELETE /v1/care-links/\(link)", as: tom.session)

      try await site.ok("POST /v1/conversations", "{to: \(tom.email), text: Private}", as: eve.session)
      try await site.publish(3, "body: Ward, audience: {topics: [ward]}")
      try await site.publish(3, "body: Public")
      try await site.settle()
      #expect(site.heard(by: own).contains("Private"))
      #expect(site.heard(by: tied) == ["Public"])
      #expect(try await site.list(of: tied)["items.*.body"] == ["Public"])
      #expect(try await registerAgain(tied, at: site).status == 409)
    }
  }

  // MARK: Addresses

  @Test func `a reset of an unverified address ends all that its holder had tied to the account`() async throws {
    try await withSite(started: false) { site in
      let issuer = try await MockIssuer(for: site)
      let mailbox = try await site.startWithMailbox()
      let squatter = try await site.person("Eve")
      let accomplice = try await site.person("Mal")
      try site.verifyAddresses()
      let claims = "email: \(squatter.email), email_verified: true"
      #expect(try await issuer.signIn(issuer.token(claims))["person.id"].text == squatter.id)
      let owner = User(id: squatter.id, email: "chief@example.org", session: "")
      try await site.ok(
        "PATCH /v1/people/me", "{email: \(owner.email), current_password: \(User.password)}", as: squatter.session)
      let code = try await site.ok("POST /v1/people/me/pairing-codes", as: squatter.session)["code"].text
      try await site.ok("POST /v1/care-links", "{code: '\(code)'}", as: accomplice.session)
      try await site.ok("POST /v1/contacts", "{person: \(accomplice.email)}", as: squatter.session)
      try await site.register(1, "person: '\(squatter.id)'", as: accomplice.session)
      _ = try await Authenticator(for: squatter, at: site)

      try await site.ok("POST /v1/password-resets", "{email: \(owner.email)}", as: nil)
      let token = try await mailbox.token(to: owner, about: "new password")
      try await site.ok("POST /v1/password-resets/confirm", "{token: '\(token)', password: the owner's own}", as: nil)

      let session = try await site.ok(
        "POST /v1/sessions", "{email: \(owner.email), password: the owner's own}", as: nil)
      for list in ["care-links", "contacts", "people/me/devices"] {
        #expect(try await site.ok("GET /v1/\(list)", as: session["token"].text).items == [], "\(list)")
      }
      #expect(try await issuer.signIn(issuer.token(claims))["person.id"].text != owner.id)
      try await mailbox.letter(to: owner, about: "starts afresh")
    }
  }

  @Test func `a reset of a verified address keeps its care links`() async throws {
    try await withSite(started: false) { site in
      let mailbox = try await site.startWithMailbox()
      let ben = try await Family(site).invite("Ben").user
      try site.verifyAddresses()
      try await site.ok("POST /v1/password-resets", "{email: \(ben.email)}", as: nil)
      let token = try await mailbox.token(to: ben, about: "new password")
      try await site.ok("POST /v1/password-resets/confirm", "{token: '\(token)', password: \(User.password)}", as: nil)
      #expect(try await site.ok("GET /v1/care-links", as: site.signIn(ben.email)["token"].text).items.count == 2)
    }
  }

  @Test func `where mail is set up, only a verified address names a person`() async throws {
    try await withSite(started: false) { site in
      let mailbox = try await site.startWithMailbox()
      let ana = try await site.person("Ana")
      let ben = try await site.person("Ben")
      let message = "{to: \(ben.email), text: Hello}"
      #expect(try await site.call("POST /v1/conversations", message, as: ana.session)["code"] == "unknown_person")

      let token = try await mailbox.token(to: ben, about: "Confirm")
      try await site.ok("POST /v1/email-verifications/confirm", "{token: '\(token)'}", as: nil)
      #expect(try await site.call("POST /v1/conversations", message, as: ana.session).status == 201)
    }
  }

  // MARK: Restoring

  @Test(arguments: dialects) func `no id is given out again after a restore, nor after a second`(dialect: Dialect)
    async throws
  {
    let scratch = try Scratch()
    let file = scratch.path + "/backup"
    func freshIDs(at site: Site) async throws -> Set<String> {
      let person = try await site.person("Ana")
      let phone = try await site.register(2, as: person.session)
      let alert = try await site.publish(4, "check_in: true")
      try await site.finish(alert, expecting: "accepted 2")
      #expect(try await site.ok("GET /v1/alerts/\(alert)/check-ins")["counts.silent"] == 2)
      let feed = try await site.ok("GET /legacy/printXML", as: nil).body.text
      let shortID = try #require(feed.firstMatch(of: /<id>(\d+)</).flatMap { Int32($0.1) })
      return [person.id, phone.id, alert, "\(shortID)"]
    }
    var given = Set<String>()
    try await withSite { site in
      try await site.register(1)
      _ = try Backup.write(site.database, to: file, migrations: Plugins.standard.migrations)
      given = try await freshIDs(at: site)
    }
    for _ in 1...2 {
      try await withSite(dialect, started: false) { site in
        _ = try Backup.restore(file, to: site.database, replacing: false, migrations: Plugins.standard.migrations)
        try await site.start()
        let fresh = try await freshIDs(at: site)
        #expect(fresh.isDisjoint(with: given))
        given.formUnion(fresh)
      }
    }
  }
}
