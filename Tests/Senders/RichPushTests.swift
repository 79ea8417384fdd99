@Suite struct RichPushTests {
  private static let image = "https://media.example.org/map.png"
  private static let page = "https://www.example.org/exits"

  /// An iPhone, an Android phone and a browser.
  private func addDevices(to site: Site, browserAt service: MockAPNs, language: String = "en") async throws -> Phone {
    try await site.ok("POST /v1/devices", "{platform: fcm, token: '\(androidToken)', language: \(language)}")
    let subscription = try WebPushRules.subscription("a", at: "\(service.address)")
    let browser: JSON = ["platform": "webpush", "subscription": subscription, "language": language]
    try await site.ok("POST /v1/devices", raw: browser.bytes)
    return try await site.register(1, "language: \(language)")
  }

  private func tokens(_ numbers: Int...) -> String {
    "audience: {tokens: [\(numbers.map { "{platform: apns, token: '\(token($0))'}" }.joined(separator: ", "))]}"
  }

  @Test func `a subtitle, a link, an image and buttons reach every kind of device`() async throws {
    try await withChannels { site, fcm, services in
      let phone = try await addDevices(to: site, browserAt: services[0], language: "es")
      let attached =
        "url: '\(Self.page)', image: '\(Self.image)', actions: [{id: map, title: Map, url: '\(Self.page)'}]"
      let words = "title: Flood, subtitle: North, translations: {es: {subtitle: Norte, body: Salga.}}"
      try await site.send(3, "\(words), \(attached)", expecting: "accepted 3")

      let apple = try #require(site.accepted.first?.payload)
      let google = try #require(fcm.state.pushes.first?.payload)
      let browser = try #require(services[0].state.pushes.first?.payload)
      let notice = try await site.list(of: phone)["items.0"]
      let expected = try expectedAnswer("{\(attached)}")
      for stamp in [apple.at("tocsin"), try JSON(parsing: google.at("data.tocsin").text), browser.at("tocsin"), notice]
      {
        #expect(["url", "image", "actions"].allSatisfy { stamp.at($0).normalized == expected.at($0) })
      }
      let subtitles = [
        apple.at("aps.alert.subtitle"), google.at("apns.payload.aps.alert.subtitle"), notice.at("subtitle"),
      ]
      #expect(subtitles == ["Norte", "Norte", "Norte"])
      #expect([google.at("notification.body"), browser.at("body")] == ["Norte\nSalga.", "Norte\nSalga."])
      #expect(google.at("notification.image").text == Self.image)
      #expect([apple.at("aps.mutable-content"), google.at("apns.payload.aps.mutable-content")] == [1, 1])
      let publicPage = try await site.ok("GET /", as: nil).body.text
      #expect(publicPage.contains("North\nLeave now.") && publicPage.contains("www.example.org"))
    }
  }

  @Test(arguments: [false, true])
  func `the largest alert that is taken fits every provider`(_ isShownByApp: Bool) async throws {
    try await withChannels(.sqlite, "{apps: {campus: {fcm: {receipts: \(isShownByApp)}}}}") { site, _, services in
      _ = try await addDevices(to: site, browserAt: services[0])
      func filler(_ count: Int) -> String { String(repeating: "x", count: count) }
      let heading = String(repeating: "\\\"", count: 500)
      let words = "title: \"\(heading)\", subtitle: \"\(heading)\", body: \(filler(20_000))"
      let attached = "url: 'https://example.org/\(filler(480))', image: 'https://example.org/\(filler(480))'"
      try await site.send(5, "\(words), \(attached), data: {a: \(filler(1550))}", expecting: "accepted 3")
      let tooLarge = try await site.call(
        "POST /v1/alerts", raw: site.draft(5, "\(attached), data: {a: \(filler(1600))}"))
      #expect(tooLarge.refuses(400, "3,072"))
    }
  }

  @Test func `localisation keys stand for the words until the words change`() async throws {
    try await withChannels { site, fcm, services in
      _ = try await addDevices(to: site, browserAt: services[0])
      let id = try await site.publish(3, "title: Gate, localization: {body: {key: SHUT, args: [north]}}")
      try await site.finish(id, expecting: "accepted 3")
      let keyed = try expectedAnswer("{title: Gate, loc-key: SHUT, loc-args: [north]}")
      let google = try #require(fcm.state.pushes.first?.payload)
      #expect(site.accepted[0].payload.at("aps.alert").normalized == keyed)
      #expect(google.at("apns.payload.aps.alert").normalized == keyed)
      #expect([google.at("notification.body"), google.at("android.notification.body_loc_key")] == [.null, "SHUT"])
      #expect(services[0].state.pushes[0].payload.at("body") == "Leave now.")

      try await site.ok("POST /v1/alerts/\(id)/updates", "{body: Open again.}")
      try await site.finish(id, expecting: "accepted 3")
      #expect(site.accepted[1].payload.at("aps.alert") == ["title": "Gate", "body": "Open again."])
      #expect(fcm.state.pushes[1].payload.at("android.notification.body_loc_key") == .null)
    }
  }

  @Test func `the options of each provider reach it`() async throws {
    try await withChannels(.sqlite, "{apps: {campus: {apns: {critical_alerts: true}}}}") { site, fcm, services in
      _ = try await addDevices(to: site, browserAt: services[0])
      let apple = "apns: {volume: 0.5, content_available: true, relevance_score: 0.9, filter_criteria: work}"
      let google = "fcm: {collapse_key: k, analytics_label: a, notification: {channel_id: gates, visibility: public}}"
      try await site.send(5, "\(apple), \(google)", expecting: "accepted 3")
      let aps = site.accepted[0].payload.at("aps")
      let appleValues = ["sound.volume", "content-available", "relevance-score", "filter-criteria"].map(aps.at)
      #expect(appleValues == [.double(0.5), 1, .double(0.9), "work"])
      let paths = [
        "android.collapse_key", "fcm_options.analytics_label", "android.notification.channel_id",
        "android.notification.visibility",
      ]
      #expect(paths.map(fcm.state.pushes[0].payload.at) == ["k", "a", "gates", "PUBLIC"])
    }
  }

  @Test func `an update leaves nothing behind that would mislead`() async throws {
    try await withChannels { site, fcm, services in
      _ = try await addDevices(to: site, browserAt: services[0], language: "es")
      let words = "title: Shelter, translations: {es: {title: Refugio, body: Ahora.}}"
      let id = try await site.publish(
        1, "\(words), actions: [{id: a, title: A}], fcm: {notification: {channel_id: quiet}}")
      try await site.finish(id, expecting: "accepted 3")
      try await site.ok("POST /v1/alerts/\(id)/updates", "{priority: 5, title: Evacuate, actions: []}")
      try await site.finish(id, expecting: "accepted 3")
      #expect(site.accepted[1].payload.at("aps.alert") == ["title": "Evacuate", "body": "Ahora."])
      #expect(site.accepted[1].payload.at("tocsin.actions") == .null)
      #expect(fcm.state.pushes[1].payload.at("android.notification.channel_id") == "tocsin-5")
    }
  }

  @Test func `a background push reaches no person, and takes no new words`() async throws {
    try await withSite { site in
      try await site.register(1, as: site.person("Resident").session)
      let id = try await site.publish(5, "apns: {background: true}")
      try await site.finish(id, expecting: "accepted 1")
      try await site.settle()
      #expect(try await site.alert(id)["people.reached"] == 0)
      let update = try await site.call("POST /v1/alerts/\(id)/updates", "{body: Run.}")
      #expect(update.refuses(409, "shows no words"))
    }
  }

  @Test func `a part that could not be shown is refused by name`() async throws {
    let cases: KeyValuePairs = [
      "url: 'javascript:alert(1)'": "`url`", "image: 'http://example.org/a.png'": "`image`",
      "actions: [{id: a, title: A}, {id: a, title: B}]": "actions[1].id",
      "drill: true, localization: {body: {key: K}}": "`drill`", "apns: {push_type: voip}": "audience.tokens",
      "apns: {push_type: voip, badge: 1}, \(tokens(1))": "apns.badge",
      "apns: {push_type: liveactivity}, \(tokens(1))": "apns.activity",
      "apns: {background: true}, image: '\(Self.image)'": "`image`",
      "fcm: {notification: {color: red}}": "fcm.notification.color",
      "fcm: {notification: {channel_id: tocsin-5}}": "channel_id", "audience: {tokens: [abc]}": "audience.tokens[0]",
      "audience: {tokens: [], topics: [a]}": "stand alone",
      "repeat: {interval: 5, limit: 1, escalate_to: {tokens: []}}": "escalate_to.tokens",
    ]
    try await withSite { site in
      for (fields, name) in cases {
        let reply = try await site.call("POST /v1/alerts", raw: site.draft(3, fields))
        #expect(reply.refuses(400, name), "\(fields): \(reply.testDescription)")
      }
    }
  }

  @Test(arguments: dialects)
  func `a raw token gets its own alerts alone, and a dead one counts as failed`(_ dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      try await site.register(1)
      try await site.register(2)
      let forecast = try await site.ok("POST /v1/alerts?dry_run=true", raw: site.draft(3, tokens(1, 3, 3)))
      #expect([forecast["recipients"], forecast["public"]] == [2, false])
      #expect(try site.count("SELECT COUNT(*) FROM devices") == 2)

      let id = try await site.publish(3, tokens(1, 3))
      try await site.finish(id, expecting: "accepted 2")
      try await site.ok("POST /v1/alerts/\(id)/cancel", "{body: Over.}")
      try await site.finish(id, expecting: "accepted 2")
      #expect(site.accepted.tokens == [token(1), token(3)])
      try await site.send(3, expecting: "accepted 2")

      await site.mock.change { $0.behaviour.tokens[token(3)] = "Unregistered" }
      try await site.send(3, tokens(3), expecting: "failed 1")
      try await until { try site.count("SELECT COUNT(*) FROM devices WHERE state = 2") == 1 }
      let sentSoFar = site.pushes.count
      try await site.send(3, tokens(3), expecting: "failed 1")
      #expect(site.pushes.count == sentSoFar)

      try await site.send(3, tokens(4, 5), expecting: "accepted 2")
      try await site.register(4)
      try await site.load(5..<6)
      try await site.send(3, expecting: "accepted 4")
    }
  }

  @Test func `each push type has its topic and its payload`() async throws {
    try await withSite { site in
      for type in ApplePushType.allCases where type.hasOwnTokens {
        let activity = type == .liveActivity ? ", activity: {event: update, content_state: {eta: 3}}" : ""
        let fields = "body: null, apns: {push_type: \(type.rawValue)\(activity)}, data: {from: Ana}, \(tokens(1))"
        try await site.send(3, fields, expecting: "accepted 1")
        #expect(site.accepted.last?.headers["apns-push-type"] == type.rawValue)
        #expect(site.accepted.last?.payload.at("aps.alert") == .null)
      }
      let last = try await site.ok("GET /v1/alerts")["items.0.id"].text
      let allClear = try await site.call("POST /v1/alerts/\(last)/cancel", "{body: Over.}")
      #expect(allClear.refuses(409, "Publish a new one"))
    }
  }

  @Test(arguments: ["TopicDisallowed", "DeviceTokenNotForTopic"])
  func `a call that Apple refuses silences neither the app nor the phone`(_ reason: String) async throws {
    try await withSite { site in
      let phone = try await site.register(1)
      await site.mock.change { $0.behaviour.tokens[phone.token] = reason }
      try await site.send(3, "apns: {push_type: voip}, \(tokens(1))", expecting: "failed 1")
      await site.mock.change { $0.behaviour.tokens = [:] }
      #expect(try await site.channel().at("state") == "ok")
      try await site.send(5, expecting: "accepted 1")
    }
  }

  @Test func `an ordinary push to the token of calls does not end the calls`() async throws {
    try await withSite { site in
      await site.mock.change { $0.behaviour.tokens[token(1)] = "DeviceTokenNotForTopic" }
      try await site.send(3, tokens(1), expecting: "failed 1")
      try await site.settle()
      #expect(try await site.ok("GET /v1/devices")["items.*.state"] == ["direct"])
    }
  }
}
