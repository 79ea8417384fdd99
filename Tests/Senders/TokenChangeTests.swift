/// A provider gives an installation a new token.
@Suite struct TokenChangeTests {
  @Test(arguments: dialects)
  func `a person's alerts follow the new token, even where registration is closed`(dialect: Dialect) async throws {
    try await withSite(dialect, "{registration: {open: false}}") { site in
      let owner = try await site.person("Owner")
      let before = try await site.register(1, "topics: [staff]", as: owner.session)
      let after = try await site.register(2, as: before.secret)
      try await site.send(4, "audience: {people: ['\(owner.id)']}", expecting: "accepted 1")
      try await site.send(4, "audience: {topics: [staff]}", expecting: "accepted 1")

      #expect([after.id, after.secret] == [before.id, before.secret])
      #expect(site.accepted.tokens == [after.token])
    }
  }

  @Test func `a secret moves no device to another app or platform, and opens no closed registration for one`()
    async throws
  {
    try await withSite(.sqlite, started: false) { site in
      site.addApp("shop")
      try await site.start()
      let phone = try await site.register(1, "app: campus")
      let ofShop = try await site.register(2, "app: shop", as: phone.secret)
      let tracker = try await site.ok("POST /v1/devices", "{platform: tracker, app: campus}", as: phone.secret)
      try site.set("{registration: {open: false}}")
      try await site.restart()
      let request = "{platform: apns, app: shop, token: '\(token(3))'}"
      let whileClosed = try await site.call("POST /v1/devices", request, as: phone.secret)

      #expect(Set([phone.id, ofShop.id, tracker.id]).count == 3)
      #expect(whileClosed.refuses(403, "off"))
    }
  }

  @Test func `a secret takes over no other device where registration is closed`() async throws {
    try await withSite(.sqlite, "{registration: {open: false}}") { site in
      let phone = try await site.register(1, as: Site.admin)
      let other = try await site.register(2, as: Site.admin)
      let attempt = try await site.call(
        "POST /v1/devices", "{platform: apns, token: '\(other.token)'}", as: phone.secret)
      let read = try await site.call("GET /v1/devices/\(other.id)", as: other.secret)

      #expect(attempt.refuses(403, "off"))
      #expect(read.status == 200)
    }
  }
}
