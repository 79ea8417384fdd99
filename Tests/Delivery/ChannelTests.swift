@testable import TocsinFCM

@Suite struct ChannelTests {
  private static let android = androidToken

  @discardableResult private func add(_ site: Site, android token: String = android) async throws -> String {
    try await site.ok("POST /v1/devices", "{platform: fcm, token: '\(token)'}").id
  }

  @discardableResult private func add(_ site: Site, browser name: String, at service: MockAPNs) async throws -> String {
    let fields: JSON = [
      "platform": "webpush", "subscription": try WebPushRules.subscription(name, at: "\(service.address)"),
    ]
    return try await site.ok("POST /v1/devices", raw: fields.bytes).id
  }

  @Test func `an app that sends receipts is woken by each push that has a ladder`() async throws {
    try await withChannels { site, fcm, _ in
      try site.set("{apps: {campus: {fcm: {receipts: true}}}, smtp: {url: 'smtp://127.0.0.1:9', from: a@example.org}}")
      try await site.restart()
      let iPhone = try await site.register(1)
      try await add(site)

      let long = String(repeating: "水", count: 6000)
      try await site.send(4, "title: Flood, body: \(long), reach: [{by: email}]", expecting: "accepted 2")

      let message = try #require(fcm.state.pushes.first?.payload)
      #expect([message.at("notification"), message.at("data.tocsin_title")] == [.null, "Flood"])
      #expect(message.at("data.tocsin_body").text.hasSuffix("水…"))
      #expect(site.heard(by: iPhone, "aps.mutable-content") == [1])
      // An iPhone behind Firebase gets the data and `aps` together.
      let aps = message.at("apns.payload.aps")
      #expect(aps.at("alert.title") == "Flood")
      #expect(aps.bytes.count + message.at("data").bytes.count <= 4096)
    }
  }

  @Test(arguments: ["", "check_in: true", "apns: {badge: 2, sound: bell}", "apns: {background: true}"], [1, 4])
  func `an iPhone behind Firebase is treated as one that is registered with Apple`(fields: String, priority: Int)
    async throws
  {
    try await withChannels { site, fcm, _ in
      try await site.register(1)
      try await add(site)
      try await site.send(priority, fields, expecting: "accepted 2")

      let direct = try #require(site.accepted.first)
      let block = try #require(fcm.state.pushes.first?.payload["apns"])
      var aps = direct.payload.at("aps")
      aps["alert"] = nil
      #expect(block.at("payload.aps") == aps)
      for name in ["apns-push-type", "apns-priority", "apns-expiration", "apns-collapse-id"] {
        #expect(block["headers"]?[name]?.string == direct.headers[name], "\(name)")
      }
    }
  }

  @Test func `a check-in has the category that gives an iPhone its buttons, unless the publisher names another`()
    async throws
  {
    try await withSite { site in
      let phone = try await site.register(1)
      try await site.send(4, "check_in: true", expecting: "accepted 1")
      try await site.send(4, "check_in: true, apns: {category: OWN}", expecting: "accepted 1")
      try await site.send(4, "", expecting: "accepted 1")

      #expect(site.heard(by: phone, "aps.category") == ["TOCSIN_CHECK_IN", "OWN", .null])
    }
  }

  @Test func `encryption gives the example of RFC 8291`() throws {
    func bytes(_ text: String) throws -> Bytes { try #require(Bytes(base64: text)) }
    let browser = try Agreement(scalar: bytes("q1dXpw3UpT5VOmu_cf_v6ih07Aems3njxI-JWgLcM94"))
    let text = "When I grow up, I want to be a watermelon".bytes
    let auth = try bytes("BTBZMqHH6r4Tts7J_aSIgg")
    let sealed = try WebPushCipher.seal(
      text, for: browser.point, auth: auth,
      from: Agreement(scalar: bytes("yfWPiYE-n46HLnH0KqZOF1fJJU3MYrct3AELtAQ-oRw")),
      salt: bytes("DGv6ra1nlYgDCS1FRnbzlw"))
    let expected =
      "DGv6ra1nlYgDCS1FRnbzlwAAEABBBP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLocInmYWAmS6TlzAC8wEqKK6PBru3jl7A"
      + "_yl95bQpu6cVPTpK4Mqgkf1CXztLVBSt2Ks3oZwbuwXPXLWyouBWLVWGNWQexSgSxsj_Qulcy4a-fN"
    #expect(sealed?.base64URL == expected)
    #expect(try WebPushCipher.open(bytes(expected), as: browser, auth: auth) == text)
    #expect(try WebPushCipher.open(bytes(expected).dropLast() + [0], as: browser, auth: auth) == nil)
  }

  @Test(arguments: dialects) func `one long alert reaches all three, with one set of counts`(dialect: Dialect)
    async throws
  {
    try await withChannels(dialect) { site, fcm, services in
      try await site.register(1)
      try await add(site)
      try await add(site, android: "fid:cJ3x9_aaaaaaaaaaaaaaaa")
      try await add(site, browser: "one", at: services[0])
      try await site.send(4, "body: \(String(repeating: "水", count: 6000)), data: {floor: 2}", expecting: "accepted 4")
      let messages = fcm.state.pushes.map(\.payload)
      #expect(messages.contains { $0.at("fid") == "cJ3x9_aaaaaaaaaaaaaaaa" })
      #expect(messages.allSatisfy { $0.at("data.floor") == "2" })
      #expect(messages.allSatisfy { $0.at("android.priority") == "high" })
      let push = try #require(services[0].state.pushes.first)
      #expect(push.payload.at("body").text.hasSuffix("水…"))
      #expect(push.body.count <= 2641)
      #expect(push.headers["urgency"] == "high")

      let exported = try await site.ok("GET /v1/devices/export").body
      for device in try await site.ok("GET /v1/devices").items {
        try await site.ok("DELETE /v1/devices/\(device.at("id").text)")
      }
      try await site.ok("POST /v1/devices/import", raw: exported)
      try await site.send(expecting: "accepted 4")
    }
  }

  @Test func `5,000 pushes keep to FCM's 100 streams, and a stalled provider holds up no other`() async throws {
    try await withChannels { site, fcm, services in
      await services[0].change { $0.behaviour.isSilent = true }
      for number in 0..<400 { try await add(site, browser: "stuck\(number)", at: services[0]) }
      try await add(site, browser: "well", at: services[1])
      let rows = "platform,token\n" + (0..<5000).map { "fcm,\(Self.android)\($0)\n" }.joined()
      try await site.ok("POST /v1/devices/import", raw: rows.bytes)
      try await site.register(1)
      let id = try await site.publish()
      try await until { try await site.alert(id)["counts.accepted"] == 5002 }
      // Four connections for pushes, and one for the access token.
      #expect(fcm.state.connections == 5)
      #expect(fcm.state.received == 5000)
      #expect(services[0].state.accepted == 0)
      await services[0].change { $0.behaviour.isSilent = false }
      try await site.finish(id, hurrying: true, expecting: "accepted 5402")
    }
  }

  @Test(arguments: [
    ("UNREGISTERED", "Unregistered", "gone", "gone"), ("SENDER_ID_MISMATCH", "BadJwtToken", "suspended", "active"),
    ("INVALID_ARGUMENT", "PayloadTooLarge", "active", "active"),
  ])
  func `an error retires a device only if the device is at fault`(
    google: String, web: String, phone: String, browser: String
  ) async throws {
    try await withChannels { site, fcm, services in
      await fcm.change { $0.behaviour.answer = google }
      await services[0].change { $0.behaviour.answer = web }
      let devices = try await [add(site), add(site, browser: "one", at: services[0])]
      let id = try await site.publish()
      try await site.finish(id, expecting: "failed 2")
      let reasons = try await site.ok("GET /v1/alerts/\(id)/deliveries").items.map { $0.at("reason").text }
      #expect(reasons == [google, web])
      for (device, state) in zip(devices, [phone, browser]) {
        let deviceState = try await site.ok("GET /v1/devices/\(device)")["state"].text
        #expect(deviceState == state)
      }
    }
  }

  @Test func `a Retry-After pauses that provider alone, and old credentials are renewed`() async throws {
    try await withChannels { site, fcm, services in
      await fcm.change { state in
        state.behaviour.answer = "QUOTA_EXCEEDED"
        state.behaviour.retryAfter = 600
      }
      await services[0].change { state in
        state.behaviour.answer = "TooManyRequests"
        state.behaviour.retryAfter = 600
      }
      try await add(site)
      try await add(site, browser: "one", at: services[0])
      let phone = try await site.register(1)
      let id = try await site.publish()
      try await until {
        try await site.ok("GET /v1/alerts/\(id)/deliveries").body.text.ranges(of: /QUOTA|TooMany/).count == 2
      }
      for mock in [fcm, services[0]] { await mock.change { $0.behaviour.answer = nil } }
      try await site.send(5, "audience: {devices: [\(phone.id)]}", expecting: "accepted 1")
      // Most of the pause goes by in one step. A push that left in the rest of it would still show below.
      site.clock.advance(by: 540)
      try await site.finish(id, hurrying: true, expecting: "accepted 3")
      for pushes in [fcm.state.pushes, services[0].state.pushes] {
        #expect(pushes.count == 2)
        #expect(pushes[1].time > pushes[0].time + 599)
      }
      site.clock.jump(by: 13 * 3600)
      try await site.finish(site.publish(), hurrying: true, expecting: "accepted 3")
      #expect(fcm.state.grants == 2)
    }
  }

  @Test func `a push that Edge's service throttles with 406 is tried again after the pause`() async throws {
    try await withChannels { site, _, services in
      await services[0].change { state in
        state.behaviour.answer = "NotAcceptable"
        state.behaviour.retryAfter = 60
      }
      try await add(site, browser: "one", at: services[0])
      let id = try await site.publish(5)
      try await until { services[0].state.received > 0 }
      await services[0].change { $0.behaviour.answer = nil }
      try await site.finish(id, hurrying: true, expecting: "accepted 1")
      let pushes = services[0].state.pushes
      try #require(pushes.count >= 2)
      #expect(pushes[1].time > pushes[0].time + 59)
    }
  }

  @Test func `a push service that refuses every push is shown as failing, until it takes one`() async throws {
    try await withChannels { site, _, services in
      await services[0].change { $0.behaviour.answer = "BadJwtToken" }
      try await add(site, browser: "one", at: services[0])
      for _ in 0..<3 { try await site.send() }
      let whileRefused = try await site.warningCodes()
      #expect(whileRefused.contains("channel_failing"))
      await services[0].change { $0.behaviour.answer = nil }
      try await site.send()
      let afterCure = try await site.warningCodes()
      #expect(!afterCure.contains("channel_failing"))
    }
  }

  @Test func `pacing stays under the quota, and keeps room for the urgent`() {
    var pacer = Pacer(perMinute: 600, at: 0)
    let routine = (0..<6000).count { pacer.take(isUrgent: false, at: Double($0) / 100) }
    let urgent = (0..<6000).count { _ in pacer.take(isUrgent: true, at: 60) }
    #expect((530...540).contains(routine))
    #expect(urgent >= 59)
    #expect(routine + urgent <= 600)
  }

  @Test func `only endpoints at known push services are taken, and only a subject that Safari takes`() async throws {
    try await withChannels { site, _, _ in
      func register(_ endpoint: String) async throws -> Int {
        var subscription = try WebPushRules.subscription("x", at: "")
        subscription["endpoint"] = endpoint.json
        let device: JSON = ["platform": "webpush", "subscription": subscription]
        return try await site.call("POST /v1/devices", raw: device.bytes).status
      }
      for host in [
        "web.push.apple.com.example.org", "example.org\\.push.apple.com", "x@y.push.apple.com",
        "example.org?.push.apple.com", "web.push.apple.com:8443", "127.0.0.1",
      ] {
        let status = try await register("https://\(host)/x")
        #expect(status == 400, "\(host)")
      }
      let withoutTLS = try await register("http://web.push.apple.com/x")
      let oddlyWritten = try await register("https://Web.push.apple.com:443/x?a=1")
      #expect(withoutTLS == 400)
      #expect(oddlyWritten == 201)
      for subject in ["mailto:me@localhost", "me@example.org", "https://localhost", "http://example.org"] {
        try site.set("{apps: {campus: {webpush: {subject: '\(subject)'}}}}")
        #expect(throws: Problem.self) { try site.configuration }
      }
    }
  }

  @Test func `gorush's clients and old campus apps work`() async throws {
    try await withChannels { site, fcm, _ in
      let key = try await site.key("roles: [publisher]")
      let login: Headers = ["authorization": "Basic " + "x:\(key)".bytes.base64]
      let request = """
        {notifications: [{platform: 1, tokens: ['\(token(1))', bad], message: Hello, badge: 3, sound: '', priority: high},
          {platform: 2, tokens: ['\(Self.android)'], data: {sync: true}}]}
        """
      let answer = try await site.call("POST /api/push", request, as: nil, headers: login)
      #expect(answer["counts"] == 3)
      #expect(answer["logs"].array?.count == 1)
      try await site.settle()
      #expect(site.accepted.map { $0.payload.at("aps.badge") } == [3])
      #expect(fcm.state.pushes.map { $0.payload["notification"] } == [nil])
      let emptyMessage = try await site.call("POST /api/push", "{notifications: []}")["message"]
      #expect(emptyMessage == "Notifications field is empty.")
      let elsewhere = try await site.call("GET /v1/alerts", as: nil, headers: login).status
      #expect(elsewhere == 401)

      let saved = try await site.call("POST /legacy/saveID", raw: "uid=\(token(2))".bytes, as: nil)["result"]
      #expect(saved == "ok")
      let notSaved = try await site.call("POST /legacy/saveID", raw: "uid=(null)".bytes, as: nil)["result"]
      #expect(notSaved == "Error")
      try await site.send(3, "body: A < B", expecting: "accepted 3")
      let feed = try await site.ok("GET /legacy/printXML", as: nil).body.text
      #expect(feed.contains("<text>A &#60; B</text>"))
      #expect(!feed.contains("Hello"))
    }
  }
}
