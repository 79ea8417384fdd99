@Suite struct RosterTests {
  private func counts(_ report: Reply) -> String {
    ["created", "updated", "removed", "rejected_count"].map { report[$0].description }.joined(separator: " ")
  }

  @Test(arguments: dialects)
  func `an office's file is read under its own headings, and a bad row is named with its cell`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect, "{phone_region: ES}") { site in
      let table = """
        Listado de alumnos;;;;;;;
        Matrícula;Nombre;Apellidos;Correo electrónico;Teléfono;Móvil;Idioma;Aula
        007;Alumna;Siete;Alumna <A7@example.org>;930000002;600 00 00 01;Castellano;3
        008;Alumno;Ocho;-;930000002;N/A;;3
        009;Alumna;Nueve;;;6,00E+08;;4
        007;Otra;Persona;;;;;4
        """
      let report = try await site.importPeople(table)

      #expect(counts(report) == "2 0 0 2")
      #expect(report["rejected.*.line"] == [5, 6])
      #expect(report["rejected.*.column"] == ["Móvil", "id"])
      #expect(report["rejected.*.cell"] == ["6,00E+08", "007"])
      #expect(report["ignored_columns"] == ["Aula"])
      let first = try await site.listed("007")
      let facts = ["name", "email", "phone", "language", "email_verified", "phone_verified"].map { first[$0] }
      #expect(facts == ["Alumna Siete", "a7@example.org", "+34600000001", "es", true, true])
      #expect(try await site.listed("008")["phone"] == "+34930000002")
    }
  }

  @Test func `columns can be named, and a file without the two that are needed is refused`() async throws {
    try await withSite { site in
      let table = "DNI,Who,Contact\n1,Resident 1,+34600000001"
      #expect(try await site.importPeople(table).refuses(400, "`id`"))
      #expect(try await site.importPeople(table, "columns=id:DNI").refuses(400, "`name`"))
      #expect(try await site.importPeople(table, "columns=id:DNI,name:Who,phone:Tel").refuses(400, "Tel"))
      try await site.importPeople(table, "columns=id:DNI,name:Who,phone:3")
      #expect(try await site.listed("1")["phone"] == "+34600000001")
    }
  }

  @Test(arguments: dialects)
  func `a sync removes the absent, but never by a preview, by a bad row or en masse`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      try await site.importPeople(residents(10))
      let changed = residents(9).replacing("Resident 3,", with: "Resident Three,").replacing(
        "+34600100004", with: "none yet")

      let preview = try await site.importPeople(changed, "sync=true&dry_run=true")
      #expect(counts(preview) == "0 1 1 1")
      #expect(preview["removed_names"] == ["Resident 9"])
      #expect(try await site.listed("n3")["name"] == "Resident 3")

      let unreadable = try await site.importPeople(changed + "\n,Resident 9,,", "sync=true")
      #expect(counts(unreadable) == "0 1 0 2")
      #expect(unreadable["notes"].description.contains("line 11"))

      #expect(counts(try await site.importPeople(changed, "sync=true")) == "0 0 1 1")
      #expect(try await site.listed("n9").refuses(404))
      #expect(try await site.listed("n4")["phone"] == "+34600100004")

      let cutShort = residents(2).replacing("Resident 1,", with: "Resident One,")
      #expect(try await site.importPeople(cutShort, "sync=true").refuses(409, "7 of the 9"))
      #expect(try await site.listed("n1")["name"] == "Resident 1")
      #expect(counts(try await site.importPeople(cutShort, "sync=true&force=true")) == "0 1 7 0")
      #expect(try await site.ok("POST /v1/alerts?dry_run=true", raw: site.draft(3))["people.targeted"] == 2)
    }
  }

  @Test func `a missing column keeps its values, an empty cell clears one, and rows of one person add up`() async throws
  {
    try await withSite { site in
      try await site.importPeople(residents(1))
      try await site.importPeople("id,name,email,topics\nn0,Resident 0,,maths\nn0,Resident 0,,\"art, choir\"")
      let person = try await site.listed("n0")
      #expect(["email", "phone", "topics"].map { person[$0] } == [.null, "+34600100000", ["art", "choir", "maths"]])
    }
  }

  @Test(arguments: dialects)
  func `devices follow their person's topics and home, and lose them with the person`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      func list(_ topics: String) async throws {
        try await site.importPeople("id,name,topics,lat,lon\nn0,Resident 0,\(topics),\(campus.lat),\(campus.lon)")
      }
      func reached() async throws -> [JSON] {
        var counts: [JSON] = []
        for audience in ["topics: [north]", "topics: [south]", "topics: [own]", "area: \(campus.circle(100))"] {
          counts.append(
            try await site.ok("POST /v1/alerts?dry_run=true", raw: site.draft(3, "audience: {\(audience)}"))[
              "recipients"])
        }
        return counts
      }
      try await list("north")
      let phone = try await site.register(1, of: "n0")
      try await site.ok("PATCH /v1/devices/\(phone.id)", "{topics: [own]}", as: phone.secret)
      try await site.ok("PUT /v1/devices/\(phone.id)/spots", "[]", as: phone.secret)
      #expect(try await reached() == [1, 0, 1, 1])

      try await list("south")
      #expect(try await reached() == [0, 1, 1, 1])

      try await site.ok("DELETE /v1/devices/\(phone.id)/person")
      #expect(try await reached() == [0, 0, 1, 0])
    }
  }

  @Test func `someone on two rosters loses only what the one that drops them has said`() async throws {
    try await withSite { site in
      try await site.importPeople("id,name,topics\np1,Resident 1,students", source: "students")
      try await site.importPeople("id,name,topics,phone\np1,Resident 1,staff,+34600000001", source: "staff")
      #expect(try await site.listed("p1")["topics"] == ["staff", "students"])

      try await site.importPeople("id,name\np2,Resident 2", source: "staff", "sync=true&force=true")
      let person = try await site.listed("p1")
      #expect([person["topics"], person["phone"]] == [["students"], .null])
    }
  }

  @Test(arguments: dialects)
  func `whoever verifies a roster's address is that person, and whoever only types it is not`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect, started: false) { site in
      let mailbox = try await site.startWithMailbox()
      try await site.importPeople("id,name,email,topics\np1,Resident 1,ana@example.org,north")
      let formerID = try await site.listed("p1").id
      let alert = try await site.publish(4, "title: Flood, email: true")
      let ana = try await site.person("Ana")
      #expect(try await site.ok("GET /v1/people/me", as: ana.session)["topics"] == [])

      let token = try await mailbox.token(to: ana, about: "onfirm")
      try await site.ok("POST /v1/email-verifications/confirm", "{token: '\(token)'}", as: nil)

      let joined = try await site.listed("p1")
      #expect([joined["id"], joined["name"], joined["topics"]] == [ana.id.json, "Ana", ["north"]])
      #expect(try await site.recipient("p1", of: alert).at("attempts.*.by") == ["email"])
      let phone = try await site.register(1, as: ana.session)
      try await site.send(3, "audience: {people: ['\(formerID)']}", expecting: "accepted 1")
      #expect(site.heard(by: phone).count == 1)
    }
  }

  @Test func `a first sign-in through an issuer joins the roster's person only if the issuer has verified the address`()
    async throws
  {
    try await withSite(started: false) { site in
      let issuer = try await MockIssuer(for: site)
      try await site.start()
      try await site.importPeople("id,name,email\np1,Resident 1,r1@example.org\np2,Resident 2,r2@example.org")

      let verified = try await issuer.signIn(issuer.token("sub: a, email: r1@example.org, email_verified: true"))
      let unverified = try await issuer.signIn(issuer.token("sub: b, email: r2@example.org"))

      #expect(try await verified["person.id"] == site.listed("p1")["id"])
      #expect(try await unverified["person.id"] != site.listed("p2")["id"])
    }
  }

  @Test(arguments: dialects)
  func `removal ends topics, roles and sessions, and a caretaker is still told`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let family = try await Family(site)
      try await site.ok("PUT /v1/people/\(family.caretaker.id)/roles", "{roles: [publisher]}")
      try site.verifyAddresses()
      try await site.importPeople("id,name,email,topics\np1,Resident 1,\(family.caretaker.email),north")
      try await site.send(3, "audience: {topics: [north]}", expecting: "accepted 1")

      try await site.importPeople("id,name\np2,Resident 2", "sync=true&force=true")

      let person = try await site.ok("GET /v1/people/\(family.caretaker.id)")
      #expect([person["roles"], person["topics"], person["on_roster"]] == [[], [], false])
      #expect(try await site.call("GET /v1/people/me", as: family.caretaker.session).refuses(401))
      try await site.send(3, "audience: {topics: [north]}", expecting: "")
      try await family.walk(0, 500)
      #expect(family.told().last == "zone_exit 4")
    }
  }

  @Test func `a roster gives an admin no way into the account that it joins`() async throws {
    try await withSite { site in
      let ana = try await site.person("Ana")
      try site.verifyAddresses()
      try await site.importPeople("id,name,email\np1,Resident 1,\(ana.email)")

      let tie = try await site.call("POST /v1/devices", "{platform: apns, token: \(token(1)), person: '\(ana.id)'}")
      #expect(tie.refuses(403, "no sign-in"))
      #expect(try await site.call("PUT /v1/external-people/p1", "{email: admin@example.org}").refuses(409))
    }
  }

  @Test(arguments: dialects)
  func `each topic shows how many can be reached by each way, and by none`(dialect: Dialect) async throws {
    try await withCampus(dialect) { campus in
      let site = campus.site
      try await site.importPeople("id,name,topics\ns11,Student 11,hall\ns12,Student 12,hall\ns13,Student 13,hall")
      try await site.register(1, of: "s11")
      try await campus.twilio.reply("STOP", from: Campus.secondNumber)

      let expected = try json("{total: 3, push: 1, email: 2, sms: 1, voice: 2, unreachable: 1}").normalized
      #expect(try await site.ok("GET /v1/topics")["items.*.people"] == [expected])
      #expect(try await site.ok("GET /v1/rosters")["everyone"] == expected)
      #expect(try await site.ok("GET /v1/people?search=5550112")["items.*.name"] == ["Student 12"])
    }
  }
}
