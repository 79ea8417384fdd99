import TocsinDatabase
import TocsinFeatureKit
import TocsinModel
import TocsinStore

/// Runs that people upload or record live, and a contact who is told if a runner stops or is late.
package struct RunsFeature: Feature {
  private struct Export: Encodable {
    let runs: [RunAnswer]
    let runner: RunnerProfile
  }

  package static let migrations: [Migration] = [.runs]

  package init(_ settings: Settings) {}

  package var routes: [Route] { RunRoutes.all }

  package var timers: [TimerHandler] {
    [
      TimerHandler(.overdue) { run, transaction in try transaction.liveRuns.warnContact(about: run, .overdue) },
      TimerHandler(.still) { run, transaction in try transaction.liveRuns.warnContact(about: run, .still) },
      TimerHandler(.forgotten) { run, transaction in try transaction.liveRuns.finishForgotten(run) },
    ]
  }

  package var observers: [Observer] {
    [
      Observer(of: DeviceMoved.self) { moved, transaction in
        guard let person = moved.person else { return }
        try transaction.liveRuns.record(moved.fixes, from: moved.device, of: person)
      },
      Observer(of: PersonExportWanted.self) { wanted, transaction in
        let runs = try transaction.runs.all(of: wanted.person).map { run in
          RunAnswer(run, points: try transaction.runs.points(of: run.id))
        }
        return Export(runs: runs, runner: try transaction.runners.profile(of: wanted.person))
      },
    ]
  }
}
