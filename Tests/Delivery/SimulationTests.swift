import Foundation

/// `SEED=n make test FILTER=Simulation` repeats one run.
@Suite struct SimulationTests {
  private static let chosen = ProcessInfo.processInfo.environment["SEED"].flatMap { UInt64($0) }

  @Test(arguments: dialects)
  func `whatever fails, each recipient ends in one true outcome and the queue drains`(dialect: Dialect) throws {
    var seen = Simulation.Coverage()
    for seed in Self.chosen.map({ $0...$0 }) ?? (dialect == .sqlite ? 1...300 : 1...12) {
      let scratch = try Scratch()
      do {
        let location = dialect == .sqlite ? .sqlite(path: ":memory:") : try dialect.fresh(in: scratch)
        try Simulation(seed: seed, at: location).run(adding: &seen)
      } catch { Issue.record("SEED=\(seed): \(error)") }
    }
    guard Self.chosen == nil else { return }
    #expect(min(seen.counts.accepted, seen.counts.failed, seen.counts.expired, seen.counts.cancelled) > 0)
    #expect(min(seen.repeats, seen.reminders, seen.freezes, seen.timerFailures) > 0)
  }
}
