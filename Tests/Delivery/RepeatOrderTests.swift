@Suite(.heavy) struct RepeatOrderTests {
  private func repetition(escalatingTo devices: [Int]? = nil) -> Repetition {
    var repetition = Repetition(interval: 2, limit: 3)
    repetition.until = .each
    repetition.escalation = devices.map { Audience(devices: World.devices($0)) }
    return repetition
  }

  /// Runs the world, while `providers` accept what is open every half second, and returns what they accepted.
  private func accept(on providers: [World.Provider], in world: World, for seconds: Int) throws -> [World.Push] {
    var accepted: [World.Push] = []
    for _ in 0..<seconds * 2 {
      try world.pass(0.5)
      for provider in providers {
        accepted += provider.open
        provider.answer { _ in .accepted }
      }
    }
    return accepted
  }

  @Test func `a slow provider tells everyone once before anyone twice, and loses no repeat`() throws {
    let world = try World(devices: 1500)
    try world.publish(.emergency, repeating: repetition())
    let devices = try accept(on: [world.provider], in: world, for: 60).map(\.device)
    #expect(Set(devices.prefix(1500)).count == 1500)
    #expect(devices.count == 4 * 1500)
  }

  @Test func `a stalled provider holds up neither the repeats of another nor its own first round`() throws {
    let world = try World(devices: 20, channels: 2)
    let stalled = world.nodes[0].providers[1]
    stalled.streamLimit = 0
    try world.publish(.emergency, repeating: repetition())
    #expect(try accept(on: [world.provider], in: world, for: 12).count == 4 * 10)

    stalled.streamLimit = 3
    let late = try accept(on: [stalled], in: world, for: 12)
    #expect(late.map(\.revision.row) == Array(repeating: 1, count: 10) + Array(repeating: 4, count: 10))
  }

  @Test func `escalation goes out on time while the first round is still under way`() throws {
    let world = try World(devices: 3001)
    world.provider.streamLimit = 25
    try world.publish(
      .urgent, to: Audience(devices: World.devices(1...3000)), repeating: repetition(escalatingTo: [3001]))
    let devices = try accept(on: [world.provider], in: world, for: 4).map(\.device)
    #expect(devices.count { $0 == World.device(3001) } == 1)
    #expect(Set(devices).count == devices.count)
  }

  @Test func `an update does not wait for the untold, and ends the first round behind a repeat too`() throws {
    let world = try World(devices: 3001)
    let alert = try world.publish(
      .urgent, to: Audience(devices: World.devices(1...3000)), repeating: repetition(escalatingTo: [3001]))
    _ = try accept(on: [world.provider], in: world, for: 3)
    let update = try world.transaction {
      try $0.publishing.update(alert, with: Amendment(Content(Text(body: "Stay."))), by: World.publisher)
    }
    _ = try accept(on: [world.provider], in: world, for: 1)
    #expect(try Set(accept(on: [world.provider], in: world, for: 2).map(\.revision)) == [update.revision.id])
  }

  @Test func `a repeat carries an update to someone who acknowledged only the older text`() throws {
    let world = try World(devices: 2)
    let device = World.device(1)
    let alert = try world.publish(.urgent, repeating: repetition())
    _ = try accept(on: [world.provider], in: world, for: 1)
    try world.transaction { transaction in
      try transaction.acknowledgements.acknowledge(alert, by: .device(device), from: device)
      try transaction.publishing.update(alert, with: Amendment(Content(Text(body: "Stay."))), by: World.publisher)
    }
    while try world.alert(alert).repeats < 2 {
      try world.pass(0.5)
      world.provider.answer { $0.device == device ? .retry("TooManyRequests") : .accepted }
    }
    #expect(try accept(on: [world.provider], in: world, for: 20).contains { $0.device == device })
  }
}
