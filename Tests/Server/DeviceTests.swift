@Suite struct DeviceTests {
  /// Registers a token without any credential, as a new installation of an app does.
  private func registerOpenly(_ token: String, at site: Site) async throws -> Reply {
    try await site.call("POST /v1/devices", "{platform: apns, token: '\(token)'}", as: nil)
  }

  /// An export without the devices' ids, which differ from one server to the next.
  private func withoutIDs(_ export: Bytes) -> String {
    let id = /\b[0-9a-f]{32}\b/.wordBoundaryKind(.simple)
    return export.text.replacing(id, with: "")
  }

  @Test(arguments: dialects)
  func `tokens of every length and spelling are one device each`(dialect: Dialect) async throws {
    let tokens = [64, 108, 160, 200].map { digits in String(repeating: "ab", count: digits / 2) }
    try await withSite(dialect) { site in
      for token in tokens {
        let groups = Array(token).chunks(of: 8).map { String($0) }

        let inCapitals = try await registerOpenly(token.uppercased(), at: site)
        let inGroups = try await registerOpenly("<\(groups.joined(separator: " "))>", at: site)

        #expect(inCapitals.status == 201)
        #expect(inGroups.status == 200)
        #expect(inCapitals.id == inGroups.id)
      }

      try await site.send()
      #expect(site.pushes.map(\.token).sorted() == tokens)
    }
  }

  @Test func `junk in place of a token is refused with a hint`() async throws {
    let hints: KeyValuePairs<String, String> = [
      "{length=32,bytes=0x8a58...0bd0}": "description",
      "(null)": "before iOS",
      "": "empty",
      token(1) + "a": "even number",
      "dGhpcw:APA91bHun4MxP5egoKMwt2KZ": "FCM",
      "1.23457E+63": "spreadsheet",
    ]
    try await withSite { site in
      for (junk, hint) in hints {
        let reply = try await registerOpenly(junk, at: site)
        #expect(reply.refuses(400, hint))
      }

      let devices = try site.count("SELECT COUNT(*) FROM devices")
      #expect(devices == 0)
    }
  }

  @Test(arguments: dialects)
  func `who knows only the token gets a new secret and none of the private alerts`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let phone = try await site.register(1, "topics: [staff]")
      try await site.send(3, "body: Public")
      try await site.send(3, "body: Private, audience: {topics: [staff]}")

      let owner = try await site.register(1, as: phone.secret)
      let ownersList = try await site.list(of: phone)
      #expect(owner.secret == phone.secret)
      #expect(ownersList["items.*.body"] == ["Private", "Public"])

      let stranger = try await site.register(1)
      let strangersList = try await site.list(of: stranger)
      let withOldSecret = try await site.call("GET /v1/devices/\(phone.id)", as: phone.secret)
      #expect(stranger.id == phone.id)
      #expect(stranger.secret != phone.secret)
      #expect(strangersList["items.*.body"] == ["Public"])
      #expect(withOldSecret.refuses(401))
    }
  }

  @Test(arguments: dialects)
  func `a device is changed and removed by its secret or an admin`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let phone = try await site.register(1, "language: en")
      let other = try await site.register(2)
      let path = "/v1/devices/\(phone.id)"

      let changed = try await site.ok("PATCH \(path)", "{language: null, topics: [b, a, a]}", as: phone.secret)
      #expect(changed["language"] == .null)
      #expect(changed["topics"] == ["a", "b"])
      #expect(!changed.body.text.contains(phone.token))

      let toTakenToken = try await site.call("PATCH \(path)", "{token: \(other.token)}", as: phone.secret)
      let newTokenByAdmin = try await site.call("PATCH \(path)", "{token: \(token(3))}")
      let deletionByOther = try await site.call("DELETE \(path)", as: other.secret)
      #expect(toTakenToken.refuses(409))
      #expect(newTokenByAdmin.refuses(403))
      #expect(deletionByOther.refuses(403))

      try await site.ok("DELETE \(path)")
      let deleted = try await site.call("GET \(path)")
      let outcome = try await site.send()
      #expect(deleted.refuses(404))
      #expect(outcome == "accepted 1")
    }
  }

  @Test(arguments: dialects)
  func `only an admin puts a device in a restricted topic, and it then stays`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      try await site.ok("PUT /v1/topics/guards", "{restricted: true}")

      let registration = "{platform: apns, token: \(token(1)), topics: [guards]}"
      let onRegistering = try await site.call("POST /v1/devices", registration, as: nil)
      #expect(onRegistering.refuses(403, "guards"))

      let phone = try await site.register(1)
      let change = "PATCH /v1/devices/\(phone.id)"
      let byDevice = try await site.call(change, "{topics: [guards]}", as: phone.secret)
      #expect(byDevice.refuses(403))

      try await site.ok(change, "{topics: [guards]}")
      let replacedByDevice = try await site.ok(change, "{topics: [news]}", as: phone.secret)
      let topics = try await site.ok("GET /v1/topics")
      #expect(replacedByDevice["topics"] == ["guards", "news"])
      #expect(topics["items.*.restricted"] == [true, false])

      let clearedByAdmin = try await site.ok(change, "{topics: []}")
      #expect(clearedByAdmin["topics"] == [])
    }
  }

  @Test(arguments: dialects)
  func `open registration is limited by address and in total, and can be off`(dialect: Dialect) async throws {
    try await withSite(dialect, "{registration: {per_address: 3, max_devices: 2}}") { site in
      let phone = try await site.register(1)
      try await site.register(2)

      let thirdDevice = try await registerOpenly(token(3), at: site)
      let fourthRequest = try await registerOpenly(token(3), at: site)
      #expect(thirdDevice.refuses(403, "max_devices"))
      #expect(fourthRequest.refuses(429))

      try site.set("{registration: {open: false}}")
      try await site.restart()
      let whileOff = try await registerOpenly(token(3), at: site)
      #expect(whileOff.refuses(403, "off"))

      // A known device and an admin can still register.
      try await site.register(1, as: phone.secret)
      try await site.register(3, as: Site.admin)
    }
  }

  @Test(arguments: dialects, ["csv", "jsonl"])
  func `an export comes back as it was, and an import resets no device`(dialect: Dialect, format: String) async throws {
    try await withSite(dialect) { site in
      let phone = try await site.register(1, "language: es, topics: ['=SUM(A1)', café], environment: sandbox")

      let rows = "token,state\n\(token(2)),gone\nnonsense,\n\(phone.token),gone\n"
      let report = try await site.ok("POST /v1/devices/import", raw: rows.bytes)
      let device = try await site.ok("GET /v1/devices/\(phone.id)", as: phone.secret)
      #expect(report["imported"] == 2)
      #expect(report["rejected.*.line"] == [3])
      #expect(device["state"] == "active")

      let export = try await site.ok("GET /v1/devices/export?format=\(format)").body
      #expect(!export.text.contains(",=SUM"))
      #expect(!export.text.contains(",\"=SUM"))

      try await withSite(dialect) { otherSite in
        try await otherSite.ok("POST /v1/devices/import", raw: export)
        let secondExport = try await otherSite.ok("GET /v1/devices/export?format=\(format)").body
        #expect(withoutIDs(secondExport) == withoutIDs(export))
      }
    }
  }
}
