/// The routes that take positions from tracker apps, each in the app's own format.
@Suite struct TrackerTests {
  private func newestFix(of family: Family) async throws -> JSON {
    try await family.overview()["fix"]
  }

  private func postOwnTracks(_ body: Bytes, from family: Family) async throws -> Reply {
    let login = "\(family.tracker.id):\(family.tracker.secret)".bytes.base64
    return try await family.site.call(
      "POST /track/owntracks", raw: body, as: nil, headers: ["authorization": "Basic \(login)"])
  }

  @Test func `a speed too large for a number does not lose the position`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      let query = "id=\(family.tracker.secret)&lat=40.3325&lon=-3.766&accuracy=9&speed=1e308"
      let reply = try await site.call("GET /track/osmand?\(query)", as: nil)
      #expect(reply.status == 200)
      let fix = try await newestFix(of: family)
      #expect(fix.at("lat").double == 40.3325)
    }
  }

  @Test func `each app's units become metres a second and per cent`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      let secret = family.tracker.secret
      // Each fix is one second newer than the last, so that it becomes the newest.
      var time = Instant(milliseconds: site.clock.now.seconds * 1000) - 600
      func expectStored(_ reply: Reply, speed: Double, sourceLocation: SourceLocation = #_sourceLocation) async throws {
        let fix = try await newestFix(of: family)
        #expect(reply.status == 200, sourceLocation: sourceLocation)
        #expect(fix.at("time").text == time.description, sourceLocation: sourceLocation)
        #expect(fix.at("speed").double == speed, sourceLocation: sourceLocation)
        #expect(fix.at("battery").double == 55, sourceLocation: sourceLocation)
        #expect(fix.at("accuracy").double == 9, sourceLocation: sourceLocation)
      }
      let query = "id=\(secret)&lat=40.3325&lon=-3.766&batt=55&cell=1&cell=2"

      let knotsInQuery = try await site.call(
        "GET /track/osmand?\(query)&accuracy=9&speed=8&timestamp=\(time.seconds)", as: nil)
      try await expectStored(knotsInQuery, speed: 4.12)

      time = time + 1
      let form = "\(query)&accuracy=9&speed=8&timestamp=\(time.seconds)"
      let knotsInForm = try await site.call("POST /track/osmand", raw: form.bytes, as: nil)
      try await expectStored(knotsInForm, speed: 4.12)

      time = time + 1
      let metresInQuery = try await site.call(
        "GET /track/osmand?\(query)&hdop=9&speed_ms=8&timestamp=\(time.milliseconds)", as: nil)
      try await expectStored(metresInQuery, speed: 8)

      time = time + 1
      let coords = "{latitude: 40.3325, longitude: -3.766, accuracy: 9, speed: 8}"
      let location = "{timestamp: '\(time)', battery: {level: 0.55}, coords: \(coords)}"
      let traccar = try await site.call("POST /track/osmand", "{device_id: \(secret), location: \(location)}", as: nil)
      try await expectStored(traccar, speed: 8)

      time = time + 1
      let message = try json("{_type: location, \(campus.fields), acc: 9, vel: 36, batt: 55, tst: \(time.seconds)}")
      let ownTracks = try await postOwnTracks(message.bytes, from: family)
      try await expectStored(ownTracks, speed: 10)

      time = time + 1
      let properties = "{timestamp: '\(time)', horizontal_accuracy: 9, speed: 8, battery_level: 0.55}"
      let batch = "{locations: [{geometry: {coordinates: [-3.766, 40.3325]}, properties: \(properties)}]}"
      let overland = try await site.call("POST /track/overland", batch, as: secret)
      try await expectStored(overland, speed: 8)
    }
  }

  @Test func `no message blocks an app's queue`() async throws {
    let uselessMessages = [
      "",
      "{",
      #"{"_type":"dump"}"#,
      #"{"_type":"location","lat":999,"lon":"x"}"#,
      #"{"_type":"location","lat":0,"lon":0,"tst":1e99}"#,
    ]
    try await withSite { site in
      let family = try await Family(site)

      for message in uselessMessages {
        let reply = try await postOwnTracks(message.bytes, from: family)
        #expect(reply.status == 200, "\(message)")
        #expect(reply.json == [], "\(message)")
      }

      let fix = try await newestFix(of: family)
      #expect(fix == .null)
    }
  }

  @Test func `a wrong secret is refused`() async throws {
    try await withSite { site in
      try await site.ok("POST /v1/devices", "{platform: tracker}")

      let reply = try await site.call("GET /track/osmand?id=123456&lat=1&lon=1", as: nil)

      #expect(reply.refuses(401))
    }
  }

  @Test
  func `past its rate limit a tracker is answered slowly, loses no fix and can still call for help`() async throws {
    try await withSite(.sqlite, "{rate_limits: {per_device: 1}}") { site in
      let family = try await Family(site)
      let route = "GET /track/osmand?id=\(family.tracker.secret)"
      try await site.ok("\(route)&lat=40.1&lon=-3&timestamp=\(site.clock.now.seconds - 7200)", as: nil)

      // The server holds the answer back on the machine's own clock. A busy machine only makes that longer.
      let start = SystemClock().uptime
      try await site.ok("\(route)&lat=40.2&lon=-3", as: nil)
      let secondsWaited = SystemClock().uptime - start
      #expect(secondsWaited >= 4)

      let history = try await family.call("GET", "locations")
      #expect(history.items.count == 2)
      try await site.locate(family.tracker, at: campus)
      try await family.pressSOS()
    }
  }

  @Test(.needsSamples) func `what the apps really send is stored`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      let secret = family.tracker.secret

      let osmAndQueries = try sample("trackers/osmand-queries.txt").text.split(separator: "\n")
      for query in osmAndQueries where query.contains("timestamp") {
        try await site.ok("GET /track/osmand\(query.dropFirst())&id=\(secret)", as: nil)
      }
      let osmAndHistory = try await family.call("GET", "locations?from=2013-01-01T00:00:00Z&to=2014-01-01T00:00:00Z")
      #expect(osmAndHistory["items.*.time"] == ["2013-08-22T13:14:27Z"])

      for message in try sample("trackers/owntracks-locations.jsonl").split(separator: UInt8(ascii: "\n")) {
        _ = try await postOwnTracks(Bytes(message), from: family)
      }
      let ownTracksFix = try await newestFix(of: family)
      #expect(ownTracksFix.at("time") == "2017-06-14T21:40:56Z")

      var traccarMessage = try JSON(parsing: sample("trackers/traccar-client-android.json"))
      traccarMessage["device_id"] = secret.json
      try await site.ok("POST /track/osmand", raw: traccarMessage.bytes, as: nil)
      let traccarFix = try await newestFix(of: family)
      #expect(traccarFix.at("battery").double == 100)

      let overland = try await site.ok("POST /track/overland", raw: sample("trackers/overland-batch.json"), as: secret)
      let overlandHistory = try await family.call("GET", "locations?from=2015-10-01T00:00:00Z&to=2015-10-02T00:00:00Z")
      #expect(overland["result"] == "ok")
      #expect(overlandHistory["items.*.time"] == ["2015-10-01T15:00:00Z"])
    }
  }
}
