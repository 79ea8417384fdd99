@testable import TocsinAPNs

@Suite struct ConnectionFaultTests {
  @Test(arguments: [(#"{"reason":"Shutdown"}"#, 1), ("", 1), ("not json", 1), (#"{"reason":"Shutdown"}"#, 2)])
  func `no push is sent on a connection after its GOAWAY`(farewell: String, times: Int) async throws {
    try await withSite(.sqlite, "{apps: {campus: {apns: {connections: 1}}}}") { site in
      try await site.register(1)
      try await site.send()
      await site.mock.forEachConnection { for _ in 0..<times { $0.goAway(after: nil, debugData: farewell.bytes) } }
      try await until { site.mock.state.connections == 2 }
      try await site.send(expecting: "accepted 1")
      #expect(site.pushes.map(\.connection) == [1, 2])
      let logged = try #require(site.log.value.first { $0.contains("GOAWAY") })
      #expect(logged.contains(farewell.contains("Shutdown") ? "Shutdown" : "\"\(farewell)\""))
    }
  }

  @Test func `streams that a GOAWAY refuses go again without using a try, and answered ones do not`() async throws {
    try await withSite { site in
      let devices = crowd(of: 20_000)
      await site.mock.change { $0.behaviour.goawayEvery = devices / 20 }
      try await site.load(0..<devices)
      try await site.send(expecting: "accepted \(devices)")
      #expect(site.pushes.count == devices)
      #expect(site.pushes.tokens.count == devices)
      #expect(site.mock.state.connections >= 20)
      let retried = try await site.channel().at("retried")
      #expect(retried == 0)
    }
  }

  @Test func `a busy connection that goes silent is dropped, and its pushes go elsewhere`() async throws {
    try await withSite { site in
      try await site.load(0..<50)
      try await site.send()
      try await until { try await site.channel().at("connections") == 2 }
      await site.mock.forEachConnection { $0.isSilent = true }
      let start = site.clock.now
      let first = try await site.publish(4)
      try await until(hurrying: site.clock) {
        try await site.publish(0)
        return try await site.alert(first)["counts.accepted"] == 50
      }
      let resent = site.accepted.filter { $0.payload.at("tocsin.id").text == first }
      #expect(resent.allSatisfy { $0.connection > 2 })
      #expect(resent.allSatisfy { $0.time < start + 20 })
    }
  }

  @Test func `an idle connection that a firewall forgot is replaced unprompted`() async throws {
    try await withSite(started: false) { site in
      let relay = try Relay(to: site.mock.address, .direct)
      defer { relay.stop() }
      try site.set("{apps: {campus: {apns: {url: 'https://\(relay.address)', connections: 1}}}}")
      try await site.start()
      try await site.register(1)
      try await site.send()
      relay.forgetConnections()
      try await until(hurrying: site.clock) { site.mock.state.connections == 2 }
      try await site.send(5, expecting: "accepted 1")
      let retried = try await site.channel().at("retried")
      #expect(retried == 0)
    }
  }

  @Test func `one stream is used until the provider allows more, and then they all are`() async throws {
    try await withSite { site in
      let (devices, streams) = (crowd(of: 5000), crowd(of: 1000))
      await site.mock.change { state in
        state.behaviour.delay = 1.5
        state.behaviour.streams = streams
      }
      try await site.load(0..<devices)
      let id = try await site.publish()
      let most = Shared(0)
      try await until {
        await site.mock.forEachConnection { connection in most.change { $0 = max($0, connection.openStreams) } }
        return site.mock.state.received >= devices
      }
      try await site.finish(id, expecting: "accepted \(devices)")
      // The mock ends a connection that exceeds its limit.
      #expect(site.mock.state.connections == 2)
      #expect((streams / 2...streams).contains(most.value))
    }
  }

  @Test func `a stream limit that falls to 1 and 0 loses nothing, and bad tokens are skipped next time`() async throws {
    try await withSite { site in
      try await site.load(0..<4000)
      await site.mock.change { state in
        state.behaviour.delay = 0.01
        state.behaviour.streams = 100
        state.script = { $0.token.hasSuffix("00") ? .refuse("BadDeviceToken") : nil }
      }
      let id = try await site.publish()
      try await until { site.mock.state.received > 200 }
      await site.mock.change { $0.behaviour.streams = 1 }
      try await until { try await site.channel().at("in_flight").int ?? 0 <= 2 }
      await site.mock.change { $0.behaviour.streams = 0 }
      try await until { try await site.channel().at("in_flight") == 0 }
      await site.mock.change { $0.behaviour.streams = 1000 }
      await site.mock.forEachConnection { $0.close() }
      try await site.finish(id, expecting: "accepted 3960, failed 40")
      try await site.send(expecting: "accepted 3960")
    }
  }

  @Test func `every address of a host is tried, and each reconnect looks it up again`() async throws {
    try await withSite(started: false) { site in
      let dead = try Wire(listens: false)
      let lookUps = Shared(0)
      let alive = site.mock.address
      let channel = try #require(site.configuration.channels.first { $0.description == "campus/apns/production" })
      let loaded = try #require(Secrets(site.configuration).credentials(of: channel) as? APNsCredentials)
      var destination = loaded.destination
      destination.resolver = { _, _ in
        lookUps.change { $0 += 1 }
        return [dead.address, alive]
      }
      let credentials = APNsCredentials(
        channelName: "test", topic: loaded.topic, signingKey: loaded.signingKey, destination: destination,
        connections: 1)
      let loop = try EventLoop(name: "test")
      let transport = try await loop.make { APNsTransport(credentials, on: loop, log: .silent) }
      try await transport.run { transport in
        transport.wake()
        loop.every(0.05, transport.tick)
      }
      try await until { try await transport.run { $0.condition.connections } == 1 }
      await site.mock.forEachConnection { $0.close() }
      try await until { site.mock.state.connections == 2 }
      #expect(lookUps.value == 2)
      try await transport.run { $0.close() }
      await loop.stop()
    }
  }

  @Test func `sending resumes after a proxy has refused and hung`() async throws {
    try await withSite(started: false) { site in
      let proxy = try Relay(to: site.mock.address, .refusingProxy)
      defer { proxy.stop() }
      try site.set("{proxy: 'http://user:secret@\(proxy.address)'}")
      try await site.start()
      try await site.register(1)
      let id = try await site.publish()
      try await until { try await site.channel().at("error").text.contains("503") }
      proxy.mode.change { $0 = .hangingProxy }
      try await until(hurrying: site.clock) { try await site.channel().at("error").text.contains("to answer CONNECT") }
      proxy.mode.change { $0 = .proxy }
      try await site.finish(id, hurrying: true, expecting: "accepted 1")
      #expect(proxy.requests.value.allSatisfy { $0.hasPrefix("CONNECT \(site.mock.address) ") })
      #expect(proxy.requests.value.last?.contains("Basic " + "user:secret".bytes.base64) == true)
    }
  }

  @Test(arguments: [1, 4]) func `large payloads to a slow provider fill every connection`(connections: Int) async throws
  {
    try await withSite(.sqlite, "{apps: {campus: {apns: {connections: \(connections)}}}}") { site in
      await site.mock.change { state in
        state.behaviour.delay = 1
        state.behaviour.streams = 100
      }
      try await site.load(0..<1200)
      let id = try await site.publish(3, "body: \(String(repeating: "x", count: 5000))")
      try await until { try await site.channel().at("in_flight").int ?? 0 >= 90 * connections }
      await site.mock.change { $0.behaviour.delay = 0.15 }
      try await site.finish(id, expecting: "accepted 1200")
      #expect(site.pushes.allSatisfy { $0.body.count == 4096 })
    }
  }

  @Test func `streams that are ignored or reset are sent again with the same id`() async throws {
    try await withSite { site in
      let tried = Shared(Set<String>())
      await site.mock.change { state in
        state.script = { push in
          guard tried.change({ $0.insert(push.token).inserted }) else { return nil }
          if push.token.hasSuffix("01") { return .ignore }
          return push.token.hasSuffix("02") ? .reset : nil
        }
      }
      try await site.load(0..<2000)
      let id = try await site.publish()
      try await until { site.mock.state.accepted >= 1960 }
      try await site.finish(id, hurrying: true, expecting: "accepted 2000")
      #expect(site.pushes.count == 2040)
      #expect(Set(site.pushes.map { $0.headers["apns-id"] }).count == 2000)
      let inFlight = try await site.channel().at("in_flight")
      #expect(inFlight == 0)
      let tries = site.pushes.filter { $0.token == token(1) }
      #expect(tries[1].time < tries[0].time + 20)
    }
  }

  @Test func `an outage parks the channel, and sending resumes within 30 s of the cure`() async throws {
    try await withSite { site in
      await site.mock.change { $0.behaviour.answer = "ServiceUnavailable" }
      try await site.load(0..<300)
      let id = try await site.publish()
      let start = site.clock.now
      try await until { try await site.channel().at("error").text.contains("ServiceUnavailable") }
      try await until(hurrying: site.clock) { site.clock.now > start + 60 }
      #expect(site.pushes.count < 700)
      await site.mock.change { $0.behaviour.answer = nil }
      let cure = site.clock.now
      try await site.finish(id, hurrying: true, expecting: "accepted 300")
      #expect(try #require(site.accepted.first).time < cure + 30)
      let state = try await site.channel().at("state")
      #expect(state == "ok")
    }
  }
}
