/// Long lists come in pages, and a cursor leads from one page to the next.
@Suite struct CursorTests {
  /// One field of every item in a list, page after page. `path` already has a query.
  private func allValues(of field: String, in path: String, at site: Site) async throws -> [String] {
    var page = try await site.ok("GET \(path)")
    var items = page.items
    while let cursor = page["next"].string {
      page = try await site.ok("GET \(path)&cursor=\(cursor)")
      items += page.items
    }
    return items.map { $0.at(field).text }
  }

  @Test(arguments: dialects)
  func `pages of a list hold each item once`(dialect: Dialect) async throws {
    let deviceCount = 2300
    try await withSite(dialect) { site in
      try await site.load(0..<deviceCount)
      let first = try await site.publish()

      let devices = try await allValues(of: "device", in: "/v1/alerts/\(first)/deliveries?limit=700", at: site)
      try #require(devices.count == deviceCount)
      #expect(Set(devices).count == deviceCount)
      let ofOneDevice = try await site.ok("GET /v1/alerts/\(first)/deliveries?device=\(devices[1500])")
      #expect(ofOneDevice.items.count == 1)

      let second = try await site.publish()
      let third = try await site.publish()
      let alerts = try await allValues(of: "id", in: "/v1/alerts?limit=2", at: site)
      #expect(alerts == [third, second, first])
    }
  }

  @Test func `a cursor works in its own list and is refused by every other`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      for day in 1...2 {
        let fix = "{lat: \(40 + day), lon: -3, time: '1960-01-0\(day)T00:00:00Z'}"
        try await site.ok("POST /v1/devices/\(family.tracker.id)/locations", fix, as: family.tracker.secret)
      }
      let history = "locations?from=1959-01-01T00:00:00Z&to=1961-01-01T00:00:00Z&limit=1"
      let cursor = try await family.call("GET", history)["next"].text

      let secondPage = try await family.call("GET", "\(history)&cursor=\(cursor)")
      #expect(secondPage["items.*.lat"] == [41])

      for list in ["disasters", "news", "zones", "topics", "alerts", "devices", "keys", "audit", "people"] {
        let reply = try await site.call("GET /v1/\(list)?cursor=\(cursor)")
        #expect(reply.refuses(400, "this list"), "\(list)")
      }
      let caretakersHistory = try await site.call(
        "GET /v1/people/me/\(history)&cursor=\(cursor)", as: family.caretaker.session)
      #expect(caretakersHistory.refuses(400, "this list"))
    }
  }

  @Test func `a cursor of the first release still works, unless no list could take it`() throws {
    let ids = try PublicIDs(key: Bytes(repeating: 1, count: 16))

    let cursorOfFirstRelease = PublicIDKind(4, noun: "cursor")

    let positive = ids.position(ofCursor: ids.text(ofRow: 7, kind: cursorOfFirstRelease), in: "/v1/keys")
    let negative = ids.position(ofCursor: ids.text(ofRow: -7, kind: cursorOfFirstRelease), in: "/v1/keys")

    #expect(positive == 7)
    #expect(negative == nil)
  }
}
