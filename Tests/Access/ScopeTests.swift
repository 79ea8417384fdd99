@Suite struct ScopeTests {
  private func withTwoApps(_ dialect: Dialect = .sqlite, _ body: (Site, _ shopKey: String) async throws -> Void)
    async throws
  {
    try await withSite(dialect, started: false) { site in
      site.addApp("shop")
      try await site.start()
      try await body(site, site.key("roles: [publisher], scope: {apps: [shop]}"))
    }
  }

  private func send(_ fields: String, at site: Site, as secret: String) async throws -> Reply {
    try await site.call("POST /v1/alerts", raw: site.draft(3, fields), as: secret)
  }

  @Test(arguments: dialects) func `a scope of apps narrows every audience, count and list`(dialect: Dialect)
    async throws
  {
    try await withTwoApps(dialect) { site, key in
      let student = try await site.person("Student")
      try await site.register(1, "app: campus, topics: [exams]", as: student.session)
      let customer = try await site.register(2, "app: shop, topics: [offers]")
      let foreign = try await site.publish(3, "audience: {topics: [none]}")

      let counted = try await site.ok("POST /v1/alerts?dry_run=true", raw: site.draft(3), as: key)
      let own = try await send("", at: site, as: key).id
      let named = try await send("audience: {people: ['\(student.id)']}", at: site, as: key).id
      try await site.settle()
      #expect(counted["recipients"] == 1)
      #expect(site.accepted.tokens == [customer.token])
      #expect(try await site.inbox(of: student).items == [])
      #expect(try await send("audience: {apps: [campus]}", at: site, as: key)["code"] == "out_of_scope")

      #expect(try await site.ok("GET /v1/alerts", as: key)["items.*.id"] == [named, own].json)
      #expect(try await !site.ok("GET /v1/alerts/export", as: key).body.text.contains(foreign))
      #expect(try await site.ok("GET /v1/topics", as: key)["items.*.name"] == ["offers"])
      for tail in ["", "/deliveries", "/reasons", "/reach"] {
        #expect(try await site.call("GET /v1/alerts/\(foreign)\(tail)", as: key).refuses(403, "scope"))
      }
    }
  }

  @Test(arguments: dialects) func `a scope of topics refuses whatever could reach beyond them`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let officer = try await site.staff("North", "roles: [publisher], scope: {topics: [north, east]}").session
      let phone = try await site.register(1, "topics: [south]")
      let beyond = [
        "audience: {everyone: true}", "audience: {topics: [north, south]}", "audience: {area: \(campus.circle(9))}",
        "audience: {devices: ['\(phone.id)']}", "audience: {apps: [campus]}",
        "audience: {topics: [north]}, repeat: {interval: 9, limit: 2, escalate_to: {everyone: true}}",
      ]
      for fields in beyond {
        #expect(try await send(fields, at: site, as: officer).refuses(403, "the topics north, east"), "\(fields)")
      }
      let own = try await send("audience: {topics: [north], area: \(campus.circle(9))}", at: site, as: officer).id
      let widened = try await site.call("POST /v1/alerts/\(own)/updates", "{audience: {everyone: true}}", as: officer)
      #expect(widened.refuses(403, "scope"))
      #expect(try await site.ok("GET /v1/topics", as: officer)["items.*.name"] == ["east", "north"])
    }
  }

  @Test func `an alert that once went further cannot be changed from inside the scope`() async throws {
    try await withSite { site in
      let key = try await site.key("roles: [publisher], scope: {topics: [north]}")
      let narrowed = try await site.publish(3)
      try await site.ok("POST /v1/alerts/\(narrowed)/updates", "{audience: {topics: [north]}}")
      let inside = try await site.publish(3, "audience: {topics: [north]}")

      #expect(try await site.call("POST /v1/alerts/\(narrowed)/cancel", "{body: Over}", as: key).refuses(403, "scope"))
      #expect(try await site.call("POST /v1/alerts/\(inside)/cancel", "{body: Over}", as: key).status == 202)
    }
  }

  @Test func `a scope of zones takes an area that lies inside them, and no other`() async throws {
    try await withSite { site in
      try await site.ok("PUT /v1/zones/TOWN/CAMPUS", campus.circle(1000))
      try await site.ok("PUT /v1/zones/TOWN/PORT", east(5000).circle(1000))
      let key = try await site.key("roles: [publisher], scope: {zones: ['town:campus']}")
      let phone = try await site.register(1, at: campus)
      try await site.register(2, at: east(5000))

      for audience in ["zones: ['TOWN:CAMPUS']", "area: \(east(100).circle(500))"] {
        let id = try await send("audience: {\(audience)}", at: site, as: key).id
        try await site.finish(id, expecting: "accepted 1")
        try await site.ok("POST /v1/alerts/\(id)/cancel", as: key)
      }
      let beyond = [
        "zones: ['TOWN:CAMPUS', 'TOWN:PORT']", "area: \(east(600).circle(500))",
        "zones: ['TOWN:CAMPUS'], unlocated: true",
      ]
      for audience in beyond {
        #expect(try await send("audience: {\(audience)}", at: site, as: key).refuses(403, "scope"), "\(audience)")
      }
      #expect(site.accepted.tokens == [phone.token])
    }
  }

  @Test func `a scope that would mean something else than was meant is refused`() async throws {
    try await withSite { site throws in
      let complaints = [
        "roles: [admin], scope: {apps: [campus]}": "cannot confine an admin",
        "roles: [publisher], scope: {}": "is empty",
        "roles: [publisher], scope: {apps: [campus], topics: null}": "null",
        "roles: [publisher], scope: {topics: []}": "topics", "roles: [publisher], scope: {apps: [shop]}": "not an app",
        "roles: [publisher], scope: {zones: ['A:B']}": "not loaded", "roles: [publisher], scope: {topic: [a]}": "topic",
      ]
      for (fields, words) in complaints {
        #expect(try await site.call("POST /v1/keys", "{name: Key, \(fields)}").refuses(400, words), "\(fields)")
      }
    }
  }

  @Test func `an official message that one app posts first still reaches everyone else`() async throws {
    try await withTwoApps { site, key in
      let student = try await site.register(1, at: campus, "app: campus")
      #expect(try await site.ingest(site.cap("flood"), as: key) == ["send"])
      #expect(site.heard(by: student) == [])

      #expect(try await site.ingest(site.cap("flood")) == ["send"])
      #expect(site.heard(by: student).count == 1)
    }
  }

  @Test func `one app's area alert tells no caretaker of another app's patient`() async throws {
    try await withSite(started: false) { site in
      try await site.start()
      let family = try await Family(site)
      try await site.stop()
      site.addApp("shop")
      try await site.start()
      let key = try await site.key("roles: [publisher], scope: {apps: [shop]}")
      try await family.walk(0)

      try await site.ok("POST /v1/alerts", raw: site.draft(5, "audience: {area: \(campus.circle(500))}"), as: key)
      try await site.settle()
      #expect(family.told() == [])
    }
  }

  @Test func `a responder's scope limits roll calls, and hides no request for help`() async throws {
    try await withSite { site in
      let key = try await site.key("roles: [responder], scope: {topics: [north]}")
      let phone = try await site.register(1, "topics: [south]")
      let north = try await site.publish(4, "check_in: true, audience: {topics: [north]}")
      let south = try await site.publish(4, "check_in: true, audience: {topics: [south]}")
      try await site.ok("POST /v1/alerts/\(south)/check-ins", "{status: help, photo: /9j/AQ==}", as: phone.secret)
      let answer = try await site.ok("GET /v1/alerts/\(south)/check-ins")["items.0.id"].text

      #expect(try await site.ok("GET /v1/roll-calls", as: key)["items.*.id"] == [north].json)
      for path in ["alerts/\(south)/check-ins", "alerts/\(south)/check-ins/export", "check-ins/\(answer)/photo"] {
        #expect(try await site.call("GET /v1/\(path)", as: key).refuses(403, "scope"), "\(path)")
      }
      #expect(try await site.ok("GET /v1/help-requests", as: key).items.count == 1)
    }
  }

  @Test(arguments: dialects) func `a backend manages its own people and devices, and no others`(dialect: Dialect)
    async throws
  {
    try await withTwoApps(dialect) { site, key in
      let rival = try await site.key("roles: [publisher], scope: {apps: [campus]}")
      let own = try await site.ok("PUT /v1/external-people/42", "{name: Customer}", as: key).id
      let foreign = try await site.ok("PUT /v1/external-people/42", "{name: Student}", as: rival).id
      let phone = try await site.register(1, "person: '\(own)'", as: key)
      let foreignPhone = try await site.register(2, "person: '\(foreign)'", as: rival)
      try await site.ok("POST /v1/alerts", raw: site.draft(3, "audience: {people: ['\(own)', '\(foreign)']}"), as: key)
      try await site.settle()
      #expect(site.accepted.tokens == [phone.token])
      #expect(try await site.ok("GET /v1/external-people/42", as: key)["name"] == "Customer")
      #expect(try await site.ok("GET /v1/external-people/42?app=campus")["name"] == "Student")

      let registration = "platform: apns, token: \(token(3))"
      #expect(try await site.call("POST /v1/devices", "{\(registration), app: campus}", as: key).refuses(403, "scope"))
      #expect(try await site.call("POST /v1/devices", "{\(registration), person: '\(foreign)'}", as: key).status == 403)
      #expect(try await site.call("GET /v1/external-people/42?app=campus", as: key).refuses(403, "scope"))
      #expect(try await site.call("DELETE /v1/people/\(foreign)", as: key).status == 404)
      #expect(try await site.call("DELETE /v1/devices/\(foreignPhone.id)", as: key).status == 404)

      try await site.ok("PUT /v1/people/\(foreign)/roles", "{roles: [responder]}")
      #expect(try await site.call("PUT /v1/external-people/42", "{name: Other}", as: rival).refuses(403, "has a role"))
      try await site.ok("DELETE /v1/people/\(own)", as: key)
      #expect(try await site.call("GET /v1/devices/\(phone.id)").status == 404)
    }
  }
}
