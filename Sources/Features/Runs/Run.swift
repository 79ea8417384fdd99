import TocsinDatabase
import TocsinModel
import TocsinStore
import TocsinSupport

struct Run: Sendable, PubliclyIdentified {
  typealias ID = RowID<Run>

  /// The names are stored.
  enum State: String, CaseIterable, Sendable, SQLCodable, Encodable {
    case recording, paused, finished
  }

  static let publicIDKind = PublicIDKind(20, noun: "run")
  static let pointLimit = 100_000
  /// Bytes.
  static let nameLimit = 200
  static let descriptionLimit = 4000

  var id = ID.lowest
  let person: Person.ID
  var state: State
  var name: String?
  var description: String?
  /// Nil for a planned route, which has no times.
  var startedAt: Instant?
  /// Kilocalories, by the runner's profile at the time.
  var caloriesPerKilometre = 0.0
  var meter = Meter()
  var monitor = RunMonitor()

  var calories: Double { caloriesPerKilometre * meter.distance / 1000 }
}
