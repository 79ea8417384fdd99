@Suite struct GorushTests {
  /// Sends one notification, to the first iPhone unless its fields say otherwise.
  @discardableResult private func push(_ site: Site, _ fields: String, as key: String = Site.admin) async throws
    -> Reply
  {
    let notification = try json("{platform: 1, tokens: ['\(token(1))']}").merging(json("{\(fields)}"))
    let request: JSON = ["notifications": [notification]]
    return try await site.call("POST /api/push", raw: request.bytes, as: key)
  }

  private func delivered(_ site: Site, _ fields: String, to mock: MockAPNs? = nil) async throws -> MockAPNs.Push {
    let provider = mock ?? site.mock
    let before = provider.state.pushes.count
    let reply = try await push(site, fields)
    try #require(reply.status == 200, "\(reply.testDescription)")
    try await site.settle()
    let pushes = provider.state.pushes.dropFirst(before)
    try #require(pushes.map(\.reaction) == [.accept], "\(fields)")
    return try #require(pushes.first)
  }

  private static let android = "platform: 2, tokens: ['\(androidToken)']"

  @Test func `each field for iOS reaches Apple as gorush would send it`() async throws {
    let cases: KeyValuePairs = [
      "message: Hi": "{alert: Hi}",
      "title: Gate": "{alert: {title: Gate}}",
      "title: Gate, message: Shut, priority: normal, sound: bell.caf":
        "{alert: {title: Gate, body: Shut}, sound: bell.caf}",
      "message: Hi, priority: high, badge: -1, sound: '', alert: {}, expiration: 0": "{alert: Hi}",
      "badge: 0": "{badge: 0}",
      "Title: A, Message: B, Sound: {Name: c}, Alert: {Subtitle: D}":
        "{alert: {title: A, subtitle: D, body: B}, sound: {name: c}}",
      "message: Hi, sound: {critical: 1, name: a.caf, volume: 0.5}":
        "{alert: Hi, sound: {critical: 1, name: a.caf, volume: 0.5}}",
      "message: Hi, volume: 0.25": "{alert: Hi, sound: {critical: 1, name: default, volume: 0.25}}",
      "message: Hi, name: a.caf": "{alert: Hi, sound: {critical: 1, name: a.caf, volume: 1}}",
      "message: Hi, content_available: true, mutable_content: true, category: C, thread-id: T, url-args: [a]":
        "{alert: Hi, content-available: 1, mutable-content: 1, category: C, thread-id: T, url-args: [a]}",
      "message: Hi, interruption_level: passive, relevance-score: 0.5":
        "{alert: Hi, interruption-level: passive, relevance-score: 0.5}",
      "title: A, message: B, alert: {title: C, subtitle: D, body: E, action: F, action-loc-key: G, launch-image: H}":
        "{alert: {title: C, subtitle: D, body: E, action: F, action-loc-key: G, launch-image: H}}",
      "alert: {loc-key: K, loc-args: [a], title-loc-key: T, title-loc-args: [b], summary-arg: S, summary-arg-count: 2}":
        "{alert: {loc-key: K, loc-args: [a], title-loc-key: T, title-loc-args: [b], summary-arg: S, summary-arg-count: 2}}",
    ]
    try await withSite { site in
      for (fields, aps) in cases {
        let sent = try await delivered(site, fields)
        let expected = try expectedAnswer(aps)
        #expect(sent.payload.at("aps").normalized == expected, "\(fields)")
        #expect(sent.headers["apns-push-type"] == "alert", "\(fields)")
      }
    }
  }

  @Test func `the headers are the sender's own`() async throws {
    try await withSite { site in
      let id = "123e4567-e89b-12d3-a456-426614174000"
      let expiry = site.clock.now.seconds + 40 * 86400
      let given = try await delivered(
        site, "message: Hi, priority: normal, apns_id: \(id), collapse_id: c, expiration: \(expiry), data: {from: Ana}")
      let names = ["apns-id", "apns-priority", "apns-collapse-id", "apns-expiration"]
      #expect(names.map { given.headers[$0] } == [id, "5", "c", "\(expiry)"])
      #expect(given.payload.at("from") == "Ana")
      let plain = try await delivered(site, "message: Hi, expiration: 0")
      #expect([plain.headers["apns-priority"], plain.headers["apns-expiration"]] == [nil, nil])
      let silent = try await delivered(site, "content_available: true, priority: high")
      #expect([silent.headers["apns-push-type"], silent.headers["apns-priority"]] == ["background", "5"])
      let long = try await delivered(site, "message: \(String(repeating: "水", count: 3000))")
      #expect(long.payload.at("aps.alert").text.hasSuffix("水…"))

      try await site.send(5, expecting: "accepted 1")
      let amidEmergency = try await delivered(site, "message: Hi, expiration: \(expiry)")
      #expect(amidEmergency.headers["apns-expiration"] == "0")
    }
  }

  @Test(arguments: dialects)
  func `a call and a Live Activity have their own topics, and their tokens hear nothing else`(_ dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let call = try await delivered(site, "topic: \(site.bundleID).voip, data: {call: '1'}")
      #expect([call.headers["apns-push-type"], call.headers["apns-topic"]] == ["voip", site.bundleID + ".voip"])

      let start = "event: start, timestamp: 7, content-state: {eta: 3}, attributes-type: Ride, attributes: {car: 4}"
      let times = "stale-date: 8, dismissal-date: 9"
      let activity = try await delivered(site, "push_type: liveactivity, tokens: ['\(token(2))'], \(start), \(times)")
      let expected = try expectedAnswer("{\(start), \(times)}")
      #expect(activity.payload.at("aps").normalized == expected)
      #expect(activity.headers["apns-topic"] == site.bundleID + ".push-type.liveactivity")

      try await site.send(3, expecting: "")
    }
  }

  @Test func `topic chooses the app`() async throws {
    try await withSite(started: false) { site in
      site.addApp("town")
      try site.set("{apps: {town: {apns: {topic: org.example.town}}}}")
      try await site.start()
      let sent = try await delivered(site, "message: Hi, topic: org.example.town")
      #expect(sent.headers["apns-topic"] == "org.example.town")
      let campusKey = try await site.key("roles: [publisher], scope: {apps: [campus]}")
      let outOfScope = try await push(site, "message: Hi, topic: org.example.town", as: campusKey)
      #expect(outOfScope.status == 403)
    }
  }

  @Test func `each field for Android reaches Google as gorush would send it`() async throws {
    let blocks = """
      notification: {title: A, body: B, image: 'https://example.org/a.png'},
      android: {priority: high, ttl: 90s, collapse_key: k, notification: {channel_id: gates, body_loc_args: [x]}},
      apns: {headers: {apns-priority: '10'}, payload: {aps: {badge: 2}}}, webpush: {headers: {TTL: '5'}},
      fcm_options: {analytics_label: gates}
      """
    let cases: KeyValuePairs = [
      blocks: blocks,
      "title: A, message: B, image: 'https://example.org/a.png', notification: {title: C}":
        "notification: {title: A, body: B, image: 'https://example.org/a.png'}",
      "message: B, priority: normal, sound: bell":
        "notification: {body: B}, android: {priority: normal, notification: {sound: bell}}, apns: {payload: {aps: {sound: bell}}}",
      "android: {notification: {title_loc_key: GATE}}": "android: {notification: {title_loc_key: GATE}}",
      "priority: high, content_available: true":
        "android: {priority: high}, apns: {headers: {apns-priority: '5'}, payload: {aps: {content-available: 1}}}",
    ]
    try await withChannels { site, fcm, _ in
      for (fields, members) in cases {
        var message = try await delivered(site, "\(Self.android), data: {n: [1]}, \(fields)", to: fcm).payload
        #expect(message.at("data.n") == "[1]")
        message["data"] = nil
        let expected = try expectedAnswer("{token: '\(androidToken)', \(members)}")
        #expect(message.normalized == expected)
      }
    }
  }

  @Test func `what cannot be honoured is refused by name, and nothing is sent`() async throws {
    let cases: KeyValuePairs = [
      "platform: 3": "Huawei", "topic: org.example.other": "topic", "push_type: mdm": "push_type",
      "push_type: alert, topic: x.voip": "push_type", "apns_id: '7'": "apns_id", "badge: many": "badge",
      "push_type: liveactivity": "event", "tokens: [], to: x": "to", "dry_run: true": "dry_run",
      "sound: {loud: 1}": "loud", "data: {a: \(String(repeating: "x", count: 5000))}": "data",
      "\(Self.android), topic: news": "topic", "\(Self.android), condition: x": "condition",
      "\(Self.android), to: /topics/news": "`notifications[0].to`",
      "\(Self.android), data: {tocsin_notification: x}": "tocsin_notification",
      "\(Self.android), android: {data: {tocsin_body: x}}": "tocsin_body",
      "\(Self.android), android: {ttl: 90}": "android.ttl",
      "\(Self.android), android: {notification: {chanel_id: x}}": "channel_id",
      "\(Self.android), apns: {payload: {tocsin: {}}}": "apns.payload.tocsin",
    ]
    try await withChannels { site, _, _ in
      for (fields, name) in cases {
        let reply = try await push(site, "message: Hi, \(fields)")
        #expect(reply.status == 400 && reply["message"].text.contains(name), "\(name): \(reply.testDescription)")
      }
      #expect(try site.count("SELECT COUNT(*) FROM alerts") == 0)
    }
  }

  @Test func `whatever sounds like an emergency needs the right to priority 5`() async throws {
    let loud = [
      "sound: {critical: 1, name: a}", "name: a", "volume: 0.1", "interruption_level: critical",
      "interruption_level: passive, sound: {critical: true}", "\(Self.android), sound: {critical: 1}",
      "\(Self.android), apns: {payload: {aps: {sound: {critical: 1}}}}",
      "\(Self.android), android: {notification: {channel_id: tocsin-5}}",
    ]
    try await withChannels { site, _, _ in
      let key = try await site.key("roles: [publisher], max_priority: 4")
      for fields in loud {
        let reply = try await push(site, "message: Hi, \(fields)", as: key)
        #expect(reply.status == 403, "\(fields)")
      }
      let emergency = try await site.publish(5)
      let replacing = try await push(site, "\(Self.android), android: {notification: {tag: \(emergency)}}", as: key)
      #expect(replacing.status == 403)
      let allowed = try await push(site, "message: Hi, sound: {name: a, volume: 1}", as: key)
      #expect(allowed.status == 200)
    }
  }

  @Test(arguments: dialects)
  func `a dead token is reported, and the other environment gives it a new try`(_ dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      await site.mock.change { $0.behaviour.tokens[token(1)] = "BadDeviceToken" }
      try await push(site, "message: Hi")
      try await site.settle()
      try await until { try site.count("SELECT COUNT(*) FROM devices WHERE state = 1") == 1 }
      await site.mock.change { $0.behaviour.tokens = [:] }
      let logs = try await push(site, "message: Hi, notif_id: n")["logs"]
      #expect([logs.at("*.error"), logs.at("*.notif_id")] == [["BadDeviceToken"], ["n"]])
      _ = try await delivered(site, "message: Hi, development: true")
      #expect(try await site.ok("GET /v1/devices")["items.*.environment"] == ["sandbox"])
    }
  }

  @Test func `retry bounds the tries`() async throws {
    try await withSite { site in
      await site.mock.change { $0.behaviour.tokens[token(1)] = "TooManyRequests" }
      try await push(site, "message: Hi, retry: 2")
      let id = try await site.ok("GET /v1/alerts")["items.0.id"].text
      try await site.finish(id, hurrying: true, expecting: "failed 1")
      #expect(site.pushes.count == 3)
    }
  }

  @Test func `an update does not repeat the old words or the critical sound`() async throws {
    try await withSite { site in
      _ = try await delivered(site, "alert: {loc-key: LEAVE}, volume: 1")
      let id = try await site.ok("GET /v1/alerts")["items.0.id"].text
      let wordless = try await site.call("POST /v1/alerts/\(id)/updates", "{priority: 2}")
      #expect(wordless.refuses(400, "`body`"))
      try await site.ok("POST /v1/alerts/\(id)/updates", "{priority: 2, body: Stay.}")
      try await site.finish(id, expecting: "accepted 1")
      let expected = try expectedAnswer("{alert: {body: Stay.}, interruption-level: active}")
      #expect(site.accepted.last?.payload.at("aps").normalized == expected)
    }
  }
}
