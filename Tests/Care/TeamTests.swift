/// A care home: staff, residents, duty and roles.
@Suite struct TeamTests {
  private struct Home {
    struct Member {
      let user: User
      let phone: Phone
    }

    let site: Site
    let manager: Member
    let path: String

    init(_ site: Site) async throws {
      self.site = site
      let user = try await site.person("Manager")
      manager = Member(user: user, phone: try await site.register(9, as: user.session))
      path = "/v1/care-teams/" + (try await site.ok("POST /v1/care-teams", "{name: Sunny}", as: user.session).id)
    }

    func hire(_ name: String, as role: String, phone number: Int) async throws -> Member {
      let user = try await site.person(name)
      let code = try await site.ok("POST \(path)/invitations", "{role: \(role)}", as: manager.user.session)["code"].text
      try await site.ok("POST /v1/care-teams/join", "{code: '\(code.lowercased())'}", as: user.session)
      return Member(user: user, phone: try await site.register(number, as: user.session))
    }

    /// A resident with a zone, whose tracker is at home.
    func admit(_ name: String, setUpBy member: Member? = nil) async throws -> (id: String, tracker: Phone) {
      let id = try await site.ok("POST \(path)/residents", "{name: \(name)}", as: manager.user.session)["person"].text
      let session = (member ?? manager).user.session
      try await site.ok("POST /v1/people/\(id)/safe-zones", "{name: Home, area: \(campus.circle(100))}", as: session)
      let made = try await site.ok("POST /v1/devices", "{platform: tracker, person: '\(id)'}", as: session)
      let tracker = Phone(id: made.id, secret: made["secret"].text, token: "")
      try await site.locate(tracker, at: campus, age: 600)
      return (id, tracker)
    }

    func setDuty(of member: Member, _ isOn: Bool) async throws {
      try await site.ok("PATCH \(path)/members/me", "{on_duty: \(isOn)}", as: member.user.session)
    }

    /// How many pushes of a kind each member got.
    func pushes(_ kind: String, to members: Member...) async throws -> [Int] {
      try await site.settle()
      return members.map { site.heard(by: $0.phone, "tocsin.kind").count { $0.text == kind } }
    }
  }

  @Test(arguments: dialects)
  func `those on duty are told, all if nobody is, and all once nobody answers`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let home = try await Home(site)
      let first = try await home.admit("First")
      let nurse = try await home.hire("Nurse", as: "staff", phone: 2)
      let viewer = try await home.hire("Viewer", as: "viewer", phone: 3)
      let second = try await home.admit("Second")

      try await site.ok("POST /v1/sos", as: first.tracker.secret)
      #expect(try await home.pushes("sos", to: home.manager, nurse, viewer) == [1, 1, 0])

      try await home.setDuty(of: nurse, true)
      try await site.locate(second.tracker, at: east(500))
      #expect(try await home.pushes("zone_exit", to: home.manager, nurse, viewer) == [0, 1, 0])
      for _ in 0..<3 { try await site.pass(CareTime.nextRepeat) }
      #expect(try await home.pushes("zone_exit", to: home.manager, nurse, viewer) == [1, 4, 0])
    }
  }

  @Test func `someone on duty who cannot be reached shields nobody`() async throws {
    try await withSite { site in
      let home = try await Home(site)
      let resident = try await home.admit("Resident")
      let nurse = try await home.hire("Nurse", as: "staff", phone: 2)
      try await home.setDuty(of: nurse, true)
      try await site.ok("DELETE /v1/devices/\(nurse.phone.id)", as: nurse.phone.secret)
      try await site.locate(resident.tracker, at: east(500))
      #expect(try await home.pushes("zone_exit", to: home.manager) == [1])
    }
  }

  @Test func `someone off duty can take an incident up, which ends its repeats`() async throws {
    try await withSite { site in
      let home = try await Home(site)
      let resident = try await home.admit("Resident")
      let nurse = try await home.hire("Nurse", as: "staff", phone: 2)
      try await home.setDuty(of: home.manager, true)
      try await site.locate(resident.tracker, at: east(500))
      try await site.settle()
      let incident = try await site.ok("GET /v1/care", as: nurse.user.session)["items.0.incidents.0.id"].text
      try await site.ok("POST /v1/people/\(resident.id)/incidents/\(incident)/take", as: nurse.user.session)
      try await site.pass(CareTime.nextRepeat)
      try await site.locate(resident.tracker, at: east(1100))
      #expect(try await home.pushes("zone_exit", to: home.manager, nurse) == [1, 0])
      #expect(try await home.pushes("still_outside", to: home.manager, nurse) == [1, 1])
    }
  }

  @Test(arguments: dialects)
  func `the overview puts trouble first, and what nobody has answered before all`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let home = try await Home(site)
      let session = home.manager.user.session
      _ = try await home.admit("A calm")
      try await site.ok("POST \(home.path)/residents", "{name: B new}", as: session)
      let helped = try await home.admit("C helped")
      let lost = try await home.admit("D lost")
      try await site.ok("POST /v1/sos", as: helped.tracker.secret)
      try await site.locate(lost.tracker, at: east(500))
      #expect(
        try await site.ok("GET /v1/care", as: session)["items.*.trouble"] == ["sos", "missing", "not_ready", .null])

      let alarm = try await site.ok("GET /v1/people/\(helped.id)/care", as: session)["open_alerts.0"].text
      try await site.ok("POST /v1/alerts/\(alarm)/ack", as: session)
      #expect(
        try await site.ok("GET /v1/care", as: session)["items.*.name"] == ["D lost", "C helped", "B new", "A calm"])
    }
  }

  @Test func `row: A care team`() async throws {
    try await withSite { site in
      let home = try await Home(site)
      let resident = "/v1/people/" + (try await home.admit("Resident").id)
      let nurse = try await home.hire("Nurse", as: "staff", phone: 2).user
      let viewer = try await home.hire("Viewer", as: "viewer", phone: 3).user
      let stranger = try await site.person("Stranger")
      let tracker = "{platform: tracker, person: '\(resident.split(separator: "/")[2])'}"
      let outing = "{until: '\(site.clock.now + 600)'}"
      let expected: [(route: String, body: String?, statuses: [Int])] = [
        ("GET \(resident)/care", nil, [200, 200, 404]),
        ("GET \(resident)/locations", nil, [200, 200, 404]),
        ("POST \(resident)/outings", outing, [201, 403, 404]),
        ("POST \(resident)/searches", nil, [201, 403, 404]),
        ("POST \(resident)/bookmarks", "{name: Shop, \(campus.fields)}", [201, 403, 404]),
        ("POST /v1/devices", tracker, [201, 403, 403]),
        ("POST \(resident)/pairing-codes", nil, [403, 403, 404]),
        ("GET \(resident)/export", nil, [403, 403, 404]),
        ("DELETE \(resident)", nil, [403, 403, 404]),
        ("POST \(home.path)/invitations", nil, [403, 403, 404]),
        ("PATCH \(home.path)/members/me", "{role: manager}", [403, 403, 404]),
        ("PATCH \(home.path)/members/me", "{on_duty: true}", [200, 409, 404]),
        ("DELETE \(home.path)/members/\(home.manager.user.id)", nil, [403, 403, 404]),
        ("DELETE \(home.path)/residents/\(resident.split(separator: "/")[2])", nil, [403, 403, 404]),
      ]
      for (route, body, statuses) in expected {
        var found: [Int] = []
        for user in [nurse, viewer, stranger] {
          found.append(try await site.call(route, body, as: user.session).status)
        }
        #expect(found == statuses, "\(route)")
      }
    }
  }

  @Test(arguments: dialects)
  func `whoever leaves loses access, and their trackers wait to be confirmed`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let home = try await Home(site)
      let session = home.manager.user.session
      let nurse = try await home.hire("Nurse", as: "staff", phone: 2)
      let resident = try await home.admit("Resident", setUpBy: nurse)
      #expect(try await site.call("DELETE \(home.path)/members/me", as: session).refuses(409, "needs a manager"))
      #expect(try await site.call("DELETE \(home.path)", as: session).refuses(409, "still has residents"))

      try await site.ok("DELETE \(home.path)/members/\(nurse.user.id)", as: session)
      #expect(try await site.call("GET /v1/people/\(resident.id)/care", as: nurse.user.session).status == 404)
      #expect(try await site.ok("GET /v1/care", as: session)["items.0.trouble"] == "unconfirmed_device")
      #expect(try await home.pushes("care_link", to: nurse) == [1])
    }
  }

  @Test(arguments: dialects)
  func `a family's link outlasts the team, and the staff take over from a manager who is deleted`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let family = try await Family(site)
      let home = try await Home(site)
      let nurse = try await home.hire("Nurse", as: "staff", phone: 2)
      let own = try await home.admit("Resident")
      let code = try await family.call("POST", "pairing-codes")["code"].text
      try await site.ok("POST \(home.path)/residents", "{code: '\(code)'}", as: home.manager.user.session)
      #expect(try await family.call("GET", "readiness")["caretakers.*.name"] == ["Ana", "Manager", "Nurse"])

      try await site.ok("DELETE /v1/people/me", as: home.manager.user.session)
      #expect(try await site.ok("GET /v1/care-teams", as: nurse.user.session)["items.0.members.*.role"] == ["manager"])
      try await site.ok("GET /v1/people/\(own.id)/care", as: nurse.user.session)

      try await site.ok("DELETE /v1/people/me", as: nurse.user.session)
      #expect(try site.count("SELECT COUNT(*) FROM patients") == 1)
      #expect(try await family.call("GET", "readiness")["teams"] == [])
    }
  }

  @Test func `going off duty hands back an incident`() async throws {
    try await withSite { site in
      let home = try await Home(site)
      let resident = try await home.admit("Resident")
      let nurse = try await home.hire("Nurse", as: "staff", phone: 2)
      try await home.setDuty(of: nurse, true)
      try await site.ok("POST /v1/sos", as: resident.tracker.secret)
      let path = "/v1/people/\(resident.id)"
      let incident = try await site.ok("GET \(path)/care", as: nurse.user.session)["incidents.0.id"].text
      try await site.ok("POST \(path)/incidents/\(incident)/take", as: nurse.user.session)
      #expect(try await home.pushes("sos", to: home.manager) == [0])

      try await home.setDuty(of: nurse, false)
      #expect(try await home.pushes("sos", to: home.manager) == [1])
    }
  }
}
