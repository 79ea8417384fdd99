@Suite struct CursorTests {
  @Test func `a cursor works in its own list and is refused by every other`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      for day in 1...2 {
        let fix = "{lat: \(40 + day), lon: -3, time: '1960-01-0\(day)T00:00:00Z'}"
        try await site.ok("POST /v1/devices/\(family.tracker.id)/locations", fix, as: family.tracker.secret)
      }
      let history = "locations?from=1959-01-01T00:00:00Z&to=1961-01-01T00:00:00Z&limit=1"
      let cursor = try await family.call("GET", history)["next"].text
      #expect(try await family.call("GET", "\(history)&cursor=\(cursor)")["items.*.lat"] == [41.0].json)
      for list in ["disasters", "news", "zones", "topics", "alerts", "devices", "keys", "audit", "people"] {
        #expect(try await site.call("GET /v1/\(list)?cursor=\(cursor)").refuses(400, "this list"), "\(list)")
      }
      let own = try await site.call("GET /v1/people/me/\(history)&cursor=\(cursor)", as: family.caretaker.session)
      #expect(own.refuses(400, "this list"))
    }
  }

  @Test func `a cursor of the first release still works, unless no list could take it`() throws {
    let ids = try PublicIDs(key: Bytes(repeating: 1, count: 16))
    #expect(ids.position(ofCursor: ids.text(.cursor, 7), in: "/v1/keys") == 7)
    #expect(ids.position(ofCursor: ids.text(.cursor, -7), in: "/v1/keys") == nil)
  }
}
