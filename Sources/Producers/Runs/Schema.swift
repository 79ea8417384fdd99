import Alerts
import TocsinDatabase
import TocsinFormats

extension Migration {
  package static let runs = Migration(
    12, "runs",
    """
    CREATE TABLE runners (person_id {key} REFERENCES people ON DELETE CASCADE, weight DOUBLE PRECISION, sex TEXT);
    CREATE TABLE runs (
      id {serial}, person_id BIGINT NOT NULL REFERENCES people ON DELETE CASCADE, state TEXT NOT NULL, name TEXT,
      description TEXT, started_at BIGINT, burn DOUBLE PRECISION NOT NULL, meter TEXT NOT NULL, watch TEXT NOT NULL,
      distance DOUBLE PRECISION NOT NULL, duration DOUBLE PRECISION, ascent DOUBLE PRECISION NOT NULL, best_split DOUBLE PRECISION);
    CREATE INDEX runs_by_person ON runs (person_id, id);
    CREATE UNIQUE INDEX one_run_at_a_time ON runs (person_id) WHERE state <> 'finished';
    CREATE TABLE run_points (
      run_id BIGINT NOT NULL REFERENCES runs ON DELETE CASCADE, through BIGINT NOT NULL, points TEXT NOT NULL,
      PRIMARY KEY (run_id, through))
    """)
}

extension TimerKind {
  static let overdue = TimerKind("run_overdue"), still = TimerKind("run_still"), forgotten = TimerKind("run_forgotten")

  package static let runHandlers: [TimerKind: Handler] = [
    .overdue: { try $0.worry(about: $1, "overdue") }, .still: { try $0.worry(about: $1, "still") },
    .forgotten: { books, id in
      guard var run = try books.openRun(where: "id = \(id)") else { return }
      run.watch.hasWorried = false
      try books.change(&run, to: .finished)
    },
  ]
}

extension Hooks {
  package mutating func addRuns() {
    moves.append { books, device, person, fixes in if let person { try books.record(fixes, from: device, of: person) } }
    exports.append { books, person in
      let runs = try books.runs(where: "person_id = \(person)").map { run in
        var view = books.view(of: run)
        view["track"] = try books.track(of: run)
        return view
      }
      return ["runs": runs, "runner": try books.runner(person)]
    }
  }
}
