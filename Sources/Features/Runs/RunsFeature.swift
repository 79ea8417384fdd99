import TocsinDatabase
import TocsinFeatureKit
import TocsinModel
import TocsinStore

/// Runs that people upload or record live, and a contact who is told if a runner stops or is late.
package struct RunsFeature: Feature {
  package static let migrations: [Migration] = [.runs, .runContacts]

  package init(_ settings: Settings) {}

  package var routes: [Route] { RunRoutes.all + RunContactRoutes.all }

  package var timers: [TimerHandler] {
    [
      TimerHandler(.overdue) { run, transaction in try transaction.liveRuns.warnContact(about: run, .overdue) },
      TimerHandler(.still) { run, transaction in try transaction.liveRuns.warnContact(about: run, .still) },
      TimerHandler(.forgotten) { run, transaction in try transaction.liveRuns.finishForgotten(run) },
    ]
  }

  package var observers: [Observer] {
    [
      Observer(of: UsesWanted.self) { event, transaction in
        try transaction.runners.runsOrFollows(event.person.id) ? ["runs"] : []
      },
      Observer(of: DeviceMoved.self) { moved, transaction in
        guard let person = moved.person else { return }
        try transaction.liveRuns.record(moved.fixes, from: moved.device, of: person)
      },
      Observer(of: AccountReclaimed.self) { event, transaction in
        try transaction.liveRuns.dropContacts(of: event.person)
      },
      Observer(of: PersonExportWanted.self) { wanted, transaction in try Self.export(wanted.person, in: transaction) },
    ]
  }

  private static func export(_ person: Person.ID, in transaction: AppTransaction) throws -> [String: StreamedJSON] {
    // One run can have 100,000 points.
    let runs = StreamedJSON.list(of: try transaction.runs.allIDs(of: person), sliceSize: 1) { ids, transaction in
      try transaction.runs.all(ids).map { run in
        StreamedJSON(RunAnswer(run, points: try transaction.runs.points(of: run.id)))
      }
    }
    return [
      "runs": runs, "runner": StreamedJSON(try transaction.runners.profile(of: person)),
      "run_contacts": .list(try transaction.runContacts.requests(to: person)),
    ]
  }
}
