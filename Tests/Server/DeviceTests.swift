@Suite struct DeviceTests {
  @Test(arguments: dialects) func `tokens of every length and spelling are one device each`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let tokens = [64, 108, 160, 200].map { String(repeating: "ab", count: $0 / 2) }
      for text in tokens {
        let spaced = "<" + Array(text).chunks(of: 8).map { String($0) }.joined(separator: " ") + ">"
        let first = try await site.call("POST /v1/devices", "{platform: apns, token: \(text.uppercased())}", as: nil)
        let second = try await site.call("POST /v1/devices", "{platform: apns, token: '\(spaced)'}", as: nil)
        #expect(first.status == 201 && second.status == 200 && first.id == second.id)
      }
      try await site.send()
      #expect(site.pushes.map(\.token).sorted() == tokens)
    }
  }

  @Test func `junk in place of a token is refused with a hint`() async throws {
    try await withSite { site throws in
      let table = [
        ("{length=32,bytes=0x8a58...0bd0}", "description"), ("(null)", "before iOS"), ("", "empty"),
        (token(1) + "a", "even number"), ("dGhpcw:APA91bHun4MxP5egoKMwt2KZ", "FCM"), ("1.23457E+63", "spreadsheet"),
      ]
      for (junk, hint) in table {
        #expect(
          try await site.call("POST /v1/devices", "{platform: apns, token: '\(junk)'}", as: nil).refuses(400, hint))
      }
      #expect(try site.count("SELECT COUNT(*) FROM devices") == 0)
    }
  }

  @Test(arguments: dialects)
  func `who knows only the token gets a new secret and none of the private alerts`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let phone = try await site.register(1, "topics: [staff]")
      try await site.send(3, "body: Public")
      try await site.send(3, "body: Private, audience: {topics: [staff]}")
      #expect(try await site.register(1, as: phone.secret).secret == phone.secret)
      #expect(try await site.list(of: phone)["items.*.body"] == ["Private", "Public"])
      let stranger = try await site.register(1)
      #expect(stranger.id == phone.id && stranger.secret != phone.secret)
      #expect(try await site.list(of: stranger)["items.*.body"] == ["Public"])
      #expect(try await site.call("GET /v1/devices/\(phone.id)", as: phone.secret).refuses(401))
    }
  }

  @Test(arguments: dialects) func `a device is changed and removed by its secret or an admin`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let (phone, other) = (try await site.register(1, "language: en"), try await site.register(2))
      let path = "/v1/devices/\(phone.id)"
      let changed = try await site.ok("PATCH \(path)", "{language: null, topics: [b, a, a]}", as: phone.secret)
      #expect(
        changed["language"] == .null && changed["topics"] == ["a", "b"] && !changed.body.text.contains(phone.token))
      #expect(try await site.call("PATCH \(path)", "{token: \(other.token)}", as: phone.secret).refuses(409))
      #expect(try await site.call("PATCH \(path)", "{token: \(token(3))}").refuses(403))
      #expect(try await site.call("DELETE \(path)", as: other.secret).refuses(403))
      try await site.ok("DELETE \(path)")
      #expect(try await site.call("GET \(path)").refuses(404))
      #expect(try await site.send() == "accepted 1")
    }
  }

  @Test(arguments: dialects) func `open registration is limited by address and in total, and can be off`(
    dialect: Dialect
  ) async throws {
    try await withSite(dialect, "{registration: {per_address: 3, max_devices: 2}}") { site in
      func attempt(_ number: Int) async throws -> Reply {
        try await site.call("POST /v1/devices", "{platform: apns, token: \(token(number))}", as: nil)
      }
      let phone = try await site.register(1)
      try await site.register(2)
      #expect(try await attempt(3).refuses(403, "max_devices"))
      #expect(try await attempt(3).refuses(429))
      try site.set("{registration: {open: false}}")
      try await site.restart()
      #expect(try await attempt(3).refuses(403, "off"))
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
      #expect(report["imported"] == 2 && report["rejected.*.line"] == [3])
      #expect(try await site.ok("GET /v1/devices/\(phone.id)", as: phone.secret)["state"] == "active")
      let file = try await site.ok("GET /v1/devices/export?format=\(format)").body
      #expect(!file.text.contains(",=SUM") && !file.text.contains(",\"=SUM"))
      try await withSite(dialect) { other in
        try await other.ok("POST /v1/devices/import", raw: file)
        let again = try await other.ok("GET /v1/devices/export?format=\(format)").body
        let id = /\b[0-9a-f]{32}\b/.wordBoundaryKind(.simple)
        #expect(again.text.replacing(id, with: "") == file.text.replacing(id, with: ""))
      }
    }
  }
}
