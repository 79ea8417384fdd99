@Suite(.heavy) struct FrozenNodeTests {
  /// The first node holds all 300 pushes of an alert, has had the first 100 accepted, and has not looked at the store
  /// since the alert's all-clear.
  private func worldWithAllClear() throws -> World {
    let world = try World(devices: 300, nodes: 2)
    let alert = try world.publish(.emergency)
    try world.runStore()
    try world.sendAllClear(for: alert)
    return world
  }

  @Test func `an all-clear waits for the node that holds the alert, and that node sends no more once it wakes`() throws
  {
    let world = try worldWithAllClear()
    let other = world.nodes[1]
    try world.pass(6, for: other)
    #expect(other.providers[0].open.isEmpty)

    world.provider.answer { _ in .accepted }
    #expect(world.provider.open.isEmpty)
    world.provider.streamLimit = 0
    world.provider.isAvailable = false
    try world.pass(1)
    try world.pass(1, for: other)
    #expect(Set(other.providers[0].openRevisions) == [2])
  }

  @Test func `an all-clear waits no longer than the lease of a node that stays frozen`() throws {
    let world = try worldWithAllClear()
    try world.pass(Lease.length + 1, for: world.nodes[1])
    #expect(Set(world.nodes[1].providers[0].openRevisions) == [2])
  }
}
