import Foundation

/// `SEED=n make test FILTER=Simulation` repeats one run.
@Suite(.heavy) struct SimulationTests {
  private static let chosen = ProcessInfo.processInfo.environment["SEED"].flatMap { UInt64($0) }

  @Test(arguments: dialects)
  func `whatever fails, each recipient ends in one true outcome and the queue drains`(dialect: Dialect) throws {
    var seen = Simulation.Coverage()
    let lastSeed: UInt64 = dialect == .sqlite ? 300 : 12
    let seeds = Self.chosen.map { $0...$0 } ?? 1...lastSeed
    for seed in seeds {
      let scratch = try Scratch()
      do {
        let location = dialect == .sqlite ? .inMemory : try dialect.fresh(in: scratch)
        try Simulation(seed: seed, at: location).run(adding: &seen)
      } catch { Issue.record("SEED=\(seed): \(error)") }
    }
    guard Self.chosen == nil else { return }
    #expect(seen.counts.accepted > 0)
    #expect(seen.counts.failed > 0)
    #expect(seen.counts.expired > 0)
    #expect(seen.counts.cancelled > 0)
    #expect(seen.repeats > 0)
    #expect(seen.reminders > 0)
    #expect(seen.freezes > 0)
    #expect(seen.timerFailures > 0)
  }

  @Test(arguments: dialects)
  func `whatever fails, the ladder tells each person once, in order, and spares those who have answered`(
    dialect: Dialect
  )
    throws
  {
    var seen = LadderSimulation.Coverage()
    let lastSeed: UInt64 = dialect == .sqlite ? 30 : 2
    for seed in Self.chosen.map({ $0...$0 }) ?? 1...lastSeed {
      let scratch = try Scratch()
      do {
        let location = dialect == .sqlite ? .inMemory : try dialect.fresh(in: scratch)
        try LadderSimulation(seed: seed, at: location).run(adding: &seen)
      } catch { Issue.record("SEED=\(seed): \(error)") }
    }
    guard Self.chosen == nil, dialect == .sqlite else { return }
    #expect([seen.texts, seen.calls, seen.spared, seen.crashes, seen.allClears].allSatisfy { $0 > 0 })
  }
}
