/// What the public, and other gateways, can read of an alert that has an area.
@Suite struct CAPOutputTests {
  private let squareWithHole = "{type: Polygon, coordinates: [[[1,1],[5,1],[5,5],[1,5]], [[2,2],[4,2],[4,4],[2,4]]]}"

  private func publishFire(at site: Site) async throws -> String {
    let words = "title: '<Fire> & smoke', translations: {es: {body: Salga}}"
    return try await site.publish(5, "\(words), audience: {area: \(squareWithHole)}")
  }

  private func capMessage(of id: String, at site: Site) async throws -> Bytes {
    try await site.ok("GET /cap/\(id)", as: nil).body
  }

  private func expectValidCAP(of id: String, at site: Site) async throws {
    let message = try await capMessage(of: id, at: site)
    let file = try site.scratch.write("alert.xml", message)
    let lint = try await Program.run("xmllint", "--nonet", "--noout", "--schema", samples + "/CAP-v1.2.xsd", file)
    #expect(lint.status == 0, "\(lint.errors)")
  }

  @Test func `the public finds only public alerts, and none in the hole of an area`() async throws {
    try await withSite { site in
      let publicID = try await publishFire(at: site)
      let privateID = try await site.publish(5, "public: false, audience: {area: \(squareWithHole)}")

      for path in ["/cap/\(privateID)", "/v1/alerts/\(privateID)/area"] {
        let reply = try await site.call("GET \(path)", as: nil)
        #expect(reply.refuses(404), "\(path)")
      }

      let index = try await site.ok("GET /cap", as: nil)
      let links = index.body.text.matches(of: /application\/cap\+xml/)
      #expect(links.count == 1)

      let inHole = try await site.ok("GET /v1/disasters?lat=3&lon=3", as: nil)
      let aroundHole = try await site.ok("GET /v1/disasters?lat=3&lon=3&radius=120000", as: nil)
      #expect(inHole.items.isEmpty)
      #expect(aroundHole["items.*.id"] == [publicID].json)
    }
  }

  @Test func `another Tocsin relays an alert with its hole and its cancel`() async throws {
    try await withSite { origin in
      let id = try await publishFire(at: origin)
      try await withSite { relay in
        let inside = try await relay.register(1, at: Coordinate(lat: 1.5, lon: 3), "language: es-MX")
        let middleOfHole = Coordinate(lat: 3, lon: 3)
        try await relay.register(2, at: middleOfHole)

        try await relay.ingest(capMessage(of: id, at: origin).text)
        try await origin.ok("POST /v1/alerts/\(id)/cancel", "{}")
        try await relay.ingest(capMessage(of: id, at: origin).text)

        #expect(relay.heard(by: inside, "tocsin.priority") == [5, 4])
        #expect(relay.heard(by: inside).first == "Salga")
        #expect(relay.pushes.count == 2)
      }
    }
  }

  @Test(.needsSamples) func `every kind of public alert passes the OASIS schema`() async throws {
    let kindsOfAlert = [
      "",
      "drill: true, body: \"<a> & \\u0007\"",
      "audience: {area: \(campus.circle(5))}, translations: {zh-Hant: {body: 火}}",
      "audience: {area: {type: Polygon, coordinates: [[[179,0.00000001],[-179,0],[-179,2]]]}}",
    ]
    let steps: KeyValuePairs = ["updates": "{title: New}", "cancel": "{}", "cancel": "{body: Over}", "cancel": "{}"]

    try await withSite { site in
      for fields in kindsOfAlert {
        let id = try await site.publish(4, fields)
        for (action, body) in steps {
          try await expectValidCAP(of: id, at: site)
          try await site.ok("POST /v1/alerts/\(id)/\(action)", body)
        }
      }
    }
  }
}
