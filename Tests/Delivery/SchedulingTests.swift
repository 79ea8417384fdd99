@Suite(.heavy) struct SchedulingTests {
  @Test func `a higher priority takes the next free streams`() throws {
    let world = try World(devices: 12_000)
    let routine = try world.publish(.low)
    #expect(try Set(world.acceptOpen()) == [routine])
    let urgent = try world.publish(.high)
    try world.acceptOpen()
    for _ in 0..<100 {
      #expect(try Set(world.acceptOpen()) == [urgent])
    }
  }

  @Test func `large alerts of one priority take turns`() throws {
    let world = try World(devices: 30_000)
    try world.publish(.high)
    for _ in 0..<20 { try world.acceptOpen() }
    let second = try world.publish(.high)
    for _ in 0..<100 { try world.acceptOpen() }
    let sent = try (0..<150).flatMap { _ in try world.acceptOpen() }
    let share = Double(sent.count { $0 == second }) / Double(sent.count)
    #expect((0.35...0.65).contains(share))
  }

  @Test(arguments: [Priority.urgent, .emergency])
  func `a small urgent alert leaves at once, even while a large emergency fills the streams`(priority: Priority) throws
  {
    let world = try World(devices: 12_000)
    try world.publish(.emergency)
    try world.acceptOpen()
    let small = try world.publish(priority, to: Audience(devices: [World.device(11_999)]))
    #expect(try world.acceptOpen().contains(small))
  }

  @Test func `sending pauses at 20,000 unrecorded pushes, and little is held for a stalled provider`() throws {
    let world = try World(devices: 60_000)
    var sent = 0
    world.provider.onSend = { _, _ in sent += 1 }
    try world.publish(.emergency)
    for _ in 0..<5 { try world.runStore() }
    let held = try world.count("SELECT SUM(pending) FROM queue WHERE owner IS NOT NULL")
    #expect(held <= 10_000)
    world.provider.streamLimit = 50_000
    for _ in 0..<10 {
      world.dispatcher?.wake()
      try world.runStore()
    }
    #expect((18_000...20_000).contains(sent))
  }

  @Test func `a new revision waits for an older one that is in flight to the same device`() throws {
    let world = try World(devices: 1)
    let alert = try world.publish(.emergency)
    try world.runStore()
    try world.sendAllClear(for: alert)
    for _ in 0..<5 {
      world.clock.advance(by: 1)
      world.dispatcher?.tick()
      try world.runStore()
    }
    #expect(world.provider.openRevisions == [1])
    world.provider.answer { _ in .retry("ConnectionLost", inDoubt: true) }
    world.dispatcher?.tick()
    #expect(world.provider.openRevisions == [2])
  }

  @Test func `under overload low priorities get 429, and 4 and 5 are taken`() async throws {
    try await withSite(.sqlite, "{limits: {backlog: 3}}") { site in
      await site.mock.change { $0.behaviour.answer = "InvalidProviderToken" }
      try await site.register(1)
      let first = try await site.call("POST /v1/alerts", raw: site.draft(2), headers: ["idempotency-key": "a"])
      for _ in 0..<2 { try await site.publish(2) }
      try await until { try await site.channel().at("queued.2") == 3 }
      let refused = try await site.call("POST /v1/alerts", raw: site.draft(3))
      #expect(refused.refuses(429, "4 and 5"))
      #expect(refused.headers["retry-after"] != nil)
      for priority in 4...5 { try await site.publish(priority) }
      let replayed = try await site.call("POST /v1/alerts", raw: site.draft(2), headers: ["idempotency-key": "a"]).id
      #expect(replayed == first.id)
    }
  }
}
