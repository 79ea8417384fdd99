/// The bound on unrecorded pushes, and what many channels cost.
@Suite(.heavy) struct BoundTests {
  private static let bound = 2000

  /// A world of two apps whose providers take any number of pushes, and answer none.
  private func worldOfSlowApps() throws -> World {
    let world = try World(devices: 6000, channels: 2, unrecordedLimit: Self.bound)
    for provider in world.nodes[0].providers { provider.streamLimit = 50_000 }
    return world
  }

  @Test(arguments: Priority.allCases.dropLast())
  func `pushes that a slow provider holds leave room for the next priority of another app`(lower: Priority) throws {
    let world = try worldOfSlowApps()
    let providers = world.nodes[0].providers
    try world.publish(lower, to: Audience(apps: ["app0"]))
    try world.pass(1)

    try world.publish(Priority(clamping: lower.rawValue + 1), to: Audience(apps: ["app1"]))
    try world.pass(1)

    #expect(providers[0].open.count >= Self.bound / 2)
    #expect(providers[1].open.count >= Self.bound / 20)
    #expect(providers[0].open.count + providers[1].open.count <= Self.bound)
  }

  @Test func `small urgent alerts that a slow provider holds leave room for a small emergency`() throws {
    let world = try worldOfSlowApps()
    let providers = world.nodes[0].providers
    let ofFirstApp = World.devices(stride(from: 2, through: 1800, by: 2))
    for _ in 0..<3 { try world.publish(.urgent, to: Audience(devices: ofFirstApp)) }
    try world.pass(1)

    try world.publish(.emergency, to: Audience(devices: [World.device(1)]))
    try world.pass(1)

    #expect(providers[0].open.count > Self.bound * 9 / 10)
    #expect(providers[1].open.count == 1)
  }

  @Test func `the bound is a setting`() async throws {
    try await withSite(.sqlite, "{limits: {unrecorded_pushes: 1000}}") { site in
      await site.mock.change { $0.behaviour.ignoreRate = 1 }
      try await site.load(0..<1500)
      try await site.publish(2)

      try await until { try await site.channel().at("in_flight") == 700 }

      #expect(site.mock.state.received <= 700)
    }
  }

  @Test func `idle channels make no demands of the ledger, and still get their work`() throws {
    let world = try World(devices: 200, channels: 100)
    try world.pass(1)

    try world.publish(.normal, to: Audience(devices: [World.device(77)]))
    let demands = try #require(world.exchange).request.demands
    try world.runStore()

    #expect(demands.isEmpty)
    #expect(world.nodes[0].providers[77].open.count == 1)
  }

  @Test func `an exchange takes a bounded number of pushes, and those of the highest priority first`() throws {
    let world = try World(devices: 24_000, channels: 8)
    try world.pass(1)
    for (priority, audience) in [(Priority.low, Audience.everyone), (.emergency, Audience(apps: ["app7"]))] {
      let draft = Draft(priority, Content(Text(body: "Leave now.")), to: audience)
      try world.transaction { try $0.publishing.publish(draft, by: World.publisher) }
    }
    while try world.transaction(world.scheduler.step) != nil {}

    world.dispatcher?.wake()
    let request = try #require(world.exchange).request
    let claims = try world.transaction { try $0.ledger.exchange(request).claims }

    #expect(claims.first?.revision.priority == .emergency)
    #expect(claims.reduce(0) { $0 + $1.devices.count } <= 5000)
  }

  @Test func `a fan-out over many channels is not cut into tiny batches`() throws {
    let world = try World(devices: 10_000, channels: 200)

    try world.publish(.normal)

    #expect(try world.count("SELECT COUNT(*) FROM batches") == 200)
    #expect(try world.count("SELECT SUM(pending) FROM queue") == 10_000)
  }
}
