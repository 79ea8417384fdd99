@Suite(.heavy) struct IsolationTests {
  private let faulty = TimerKind<Device>("faulty")

  private func warningCodes(in world: World) throws -> [String] {
    try world.transaction { try $0.warnings().map(\.code) }
  }

  @Test(arguments: dialects) func `a timer that throws stops nothing, keeps no write, backs off and is shown`(
    dialect: Dialect
  ) throws {
    let scratch = try Scratch()
    let world = try World(devices: 12_001, at: dialect.fresh(in: scratch))
    let runs = Shared(0)
    let isMended = Shared(false)
    let handler = TimerHandler(faulty) { _, transaction in
      runs.change { $0 += 1 }
      try transaction.sql.run("INSERT INTO restricted_topics VALUES ('written')")
      if !isMended.value { try transaction.sql.run("SELECT nothing FROM nowhere") }
    }
    world.scheduler.timers.append(handler)
    try world.transaction { try $0.timers.set(faulty, for: World.device(1), at: $0.now) }
    let alert = try world.publish(.emergency)
    try world.pass(10)
    #expect(try world.alert(alert).revision.counts.targeted == 12_001)
    #expect(try world.count("SELECT COUNT(*) FROM restricted_topics") == 0)
    #expect(runs.value == 4)
    #expect(try warningCodes(in: world) == ["timer_failing"])

    isMended.change { $0 = true }
    try world.pass(10)
    #expect(try world.count("SELECT COUNT(*) FROM restricted_topics") == 1)
    #expect(try warningCodes(in: world) == [])
  }

  @Test(arguments: [
    #"{"groups":["staff"]}"#, #"{"topics":"staff"}"#, #"{"topics":null}"#, #"{"devices":["x"]}"#, "[]", "null",
    #"{"zones":["A:B"]}"#, #"{"area":{}}"#,
  ])
  func `a stored audience of an unknown shape reaches nobody, is shown, and holds up no other alert`(audience: String)
    throws
  {
    let world = try World(devices: 3)
    var scheduled = Draft(.emergency, Content(Text(body: "For staff.")), to: Audience(topics: ["staff"]))
    scheduled.sendAt = world.clock.now + 1
    try world.transaction { transaction in
      try transaction.publishing.publish(scheduled, by: World.publisher)
      try transaction.sql.run("UPDATE revisions SET audience = \(audience)")
    }
    try world.pass(2)
    let other = try world.publish(.low)
    #expect(try world.acceptOpen() == [other, other, other])
    #expect(try warningCodes(in: world) == ["planning_failing"])
    let listed = try world.transaction { try $0.alerts.list(before: .highest, limit: 10) }
    #expect(listed.items.map(\.id) == [other])
    let firstTwo = try world.transaction { try $0.alerts.list(before: .highest, limit: 2) }
    #expect(firstTwo.items.count == 1 && firstTwo.next != nil)
  }

  @Test(arguments: ["UPDATE revisions SET content = '{'", "UPDATE batches SET devices = x'0500'"])
  func `a damaged batch in the queue is shown, and holds up no other`(damage: String) throws {
    let world = try World(devices: 3)
    try world.publish(.emergency)
    try world.transaction { try $0.sql.run(SQL(stringLiteral: damage)) }
    let other = try world.publish(.low)
    #expect(try world.acceptOpen() == [other, other, other])
    #expect(try warningCodes(in: world) == ["sending_failing"])
  }
}
