@Suite struct TrackerTests {
  private func newest(_ family: Family) async throws -> JSON { try await family.call("GET", "care")["fix"] }

  private func ownTracks(_ family: Family, _ body: Bytes) async throws -> Reply {
    let login = "\(family.tracker.id):\(family.tracker.secret)".bytes.base64
    return try await family.site.call(
      "POST /track/owntracks", raw: body, as: nil, headers: ["authorization": "Basic \(login)"])
  }

  @Test func `each app's units become metres a second and per cent`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      let (secret, start) = (family.tracker.secret, site.clock.now.seconds - 600)
      func check(_ step: Int64, speed: Double, _ reply: Reply) async throws {
        let fix = try await newest(family)
        #expect(
          reply.status == 200 && fix.at("time").text == "\(Instant(milliseconds: (start + step) * 1000))",
          "step \(step)")
        #expect(
          fix.at("speed").double == speed && fix.at("battery").double == 55 && fix.at("accuracy").double == 9,
          "step \(step)")
      }
      let query = "id=\(secret)&lat=40.3325&lon=-3.766&batt=55&cell=1&cell=2"
      try await check(
        0, speed: 4.12, site.call("GET /track/osmand?\(query)&accuracy=9&speed=8&timestamp=\(start)", as: nil))
      try await check(
        1, speed: 4.12,
        site.call("POST /track/osmand", raw: "\(query)&accuracy=9&speed=8&timestamp=\(start + 1)".bytes, as: nil))
      try await check(
        2, speed: 8, site.call("GET /track/osmand?\(query)&hdop=9&speed_ms=8&timestamp=\(start + 2)000", as: nil))
      let location =
        "{timestamp: '\(Instant.epoch + Double(start + 3))', battery: {level: 0.55}, coords: {latitude: 40.3325, longitude: -3.766, accuracy: 9, speed: 8}}"
      try await check(
        3, speed: 8, site.call("POST /track/osmand", "{device_id: \(secret), location: \(location)}", as: nil))
      try await check(
        4, speed: 10,
        ownTracks(
          family, json("{_type: location, \(campus.fields), acc: 9, vel: 36, batt: 55, tst: \(start + 4)}").bytes))
      let facts =
        "{timestamp: '\(Instant.epoch + Double(start + 5))', horizontal_accuracy: 9, speed: 8, battery_level: 0.55}"
      try await check(
        5, speed: 8,
        site.call(
          "POST /track/overland", "{locations: [{geometry: {coordinates: [-3.766, 40.3325]}, properties: \(facts)}]}",
          as: secret))
    }
  }

  @Test func `no message blocks an app's queue, and a wrong secret is refused`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      for text in [
        "", "{", #"{"_type":"dump"}"#, #"{"_type":"location","lat":999,"lon":"x"}"#,
        #"{"_type":"location","lat":0,"lon":0,"tst":1e99}"#,
      ] {
        let reply = try await ownTracks(family, text.bytes)
        #expect(reply.status == 200 && reply.json == [])
      }
      #expect(try await newest(family) == .null)
      #expect(try await site.call("GET /track/osmand?id=123456&lat=1&lon=1", as: nil).refuses(401))
    }
  }

  @Test(.needsSamples) func `what the apps really send is stored`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      let secret = family.tracker.secret
      for line in try sample("trackers/osmand-queries.txt").text.split(separator: "\n") where line.contains("timestamp")
      {
        try await site.ok("GET /track/osmand\(line.dropFirst())&id=\(secret)", as: nil)
      }
      #expect(
        try await family.call("GET", "locations?from=2013-01-01T00:00:00Z&to=2014-01-01T00:00:00Z")["items.*.time"] == [
          "2013-08-22T13:14:27Z"
        ])
      for line in try sample("trackers/owntracks-locations.jsonl").split(separator: 10) {
        _ = try await ownTracks(family, Bytes(line))
      }
      #expect(try await newest(family).at("time") == "2017-06-14T21:40:56Z")
      var android = try JSON(parsing: sample("trackers/traccar-client-android.json"))
      android["device_id"] = secret.json
      try await site.ok("POST /track/osmand", raw: android.bytes, as: nil)
      #expect(try await newest(family).at("battery").double == 100)
      #expect(
        try await site.ok("POST /track/overland", raw: sample("trackers/overland-batch.json"), as: secret)["result"]
          == "ok")
      #expect(
        try await family.call("GET", "locations?from=2015-10-01T00:00:00Z&to=2015-10-02T00:00:00Z")["items.*.time"] == [
          "2015-10-01T15:00:00Z"
        ])
    }
  }
}
