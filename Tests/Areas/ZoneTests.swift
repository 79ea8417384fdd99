/// Zones are named areas, which messages and audiences refer to by their codes.
@Suite struct ZoneTests {
  /// The CAP elements that name zones, with stray white space such as real feeds have.
  private func geocodes(_ codes: String...) -> String {
    codes.map { "<geocode><valueName>\nUGC\t</valueName><value> \($0)\n</value></geocode>" }.joined()
  }

  /// A GeoJSON feature: a triangle one degree wide, whose western edge is at the longitude `west`.
  private func triangle(_ properties: String, west: Int) -> String {
    let geometry = "{type: Polygon, coordinates: [[[\(west),1],[\(west + 1),1],[\(west),2]]]}"
    return "{type: Feature, properties: {\(properties)}, geometry: \(geometry)}"
  }

  @Test(arguments: dialects)
  func `an unplaced event waits for its zone, or for a person to place it`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let phone = try await site.register(1, at: campus)

      let inUnknownZones = site.cap("A", area: geocodes("Z1", "Z2"))
      let withoutArea = site.cap("B", area: "")
      let actions = try await site.ingest(inUnknownZones + withoutArea)
      let status = try await site.ok("GET /v1/status")
      #expect(actions == ["unplaced", "unplaced"])
      #expect(status["unplaced"] == 2)
      #expect(site.pushes.isEmpty)

      for code in ["Z1", "Z2"] {
        try await site.ok("PUT /v1/zones/UGC/\(code)", campus.circle(900))
      }
      try await site.pass(3)
      let unplaced = try await site.ok("GET /v1/events?state=unplaced")
      #expect(site.heard(by: phone).count == 1)
      #expect(unplaced["items.*.identifier"] == ["B"])

      try await site.ok("PUT /v1/events/\(unplaced["items.0.id"].text)/area", campus.circle(900))
      try await site.settle()
      #expect(site.heard(by: phone).count == 2)
    }
  }

  @Test func `a cancel for some zones is no all-clear for the others`() async throws {
    let cancel = "<msgType>Cancel</msgType>"
    try await withSite { site in
      let phone = try await site.register(1, at: campus)
      try await site.ok("PUT /v1/zones/UGC/Z1", campus.circle(900))
      try await site.ok("PUT /v1/zones/UGC/Z2", east(9000).circle(900))
      try await site.ingest(site.cap("A", area: geocodes("Z1", "Z2")))

      try await site.ingest(site.cap("B", minute: 1, follows: "A", head: cancel, area: geocodes("Z2")))
      try await site.register(2, at: east(9000))
      let atCampus = try await site.ok("GET /v1/disasters?lat=\(campus.lat)&lon=\(campus.lon)&radius=0")
      #expect(atCampus.items.count == 1)
      #expect(site.heard(by: phone, "tocsin.kind") == ["disaster"])

      try await site.ingest(site.cap("C", minute: 2, follows: "A", head: cancel, area: geocodes("Z1")))
      #expect(site.pushes.count == 2)
      #expect(site.heard(by: phone, "tocsin.kind").last == "all_clear")
    }
  }

  @Test(arguments: dialects)
  func `zones come from a file, unite, and intersect with an area`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let features = [
        triangle("STATE: MN, ZONE: '020', NAME: Lake", west: 1),
        triangle("STATE: MN, ZONE: '020'", west: 3),
        triangle("STATE: MN, ZONE: '021'", west: 5),
        triangle("STATE: MN", west: 7),
      ]
      let collection = try json("{type: FeatureCollection, features: [\(features.joined(separator: ","))]}")
      let file = try site.scratch.write("zones.json", collection.bytes)

      let server = ["TOCSIN_URL": site.url, "TOCSIN_KEY": Site.admin]
      let command = try await Program.run(
        Program.tocsin, "import", "zones", file, "--scheme", "UGC", "--code", "{STATE}Z{ZONE}", environment: server)
      let found = try await site.ok("GET /v1/zones?search=lak")
      #expect(command.output.contains("Imported 2 zones"))
      #expect(command.errors.contains("Feature 4 has no code"))
      #expect(found["items.*.name"] == ["UGC:MNZ020"])

      for west in [1, 3, 5, 7] {
        try await site.register(west, at: Coordinate(lat: 1.2, lon: Double(west) + 0.2))
      }
      let union = try await site.send(3, "audience: {zones: ['ugc:MNZ020', 'UGC:MNZ021']}")
      let intersection = try await site.dryRun("zones: ['UGC:MNZ020'], area: {lat: 1.2, lon: 4.2, radius: 200000}")
      #expect(union == "accepted 3")
      #expect(intersection["recipients"] == 1)

      try await site.ok("DELETE /v1/zones/UGC/MNZ021")
      let draft = try site.draft(3, "audience: {zones: ['UGC:MNZ021']}")
      let toDeletedZone = try await site.call("POST /v1/alerts", raw: draft)
      #expect(toDeletedZone.refuses(400, "MNZ021"))
    }
  }
}
