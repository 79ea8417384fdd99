import TocsinDatabase
import TocsinModel
import TocsinStore

extension AppTransaction {
  var runners: RunnerStore { RunnerStore(transaction: self) }
}

/// What a person has said of their body, from which calories are estimated.
struct RunnerProfile: Encodable, Sendable {
  /// The names are stored.
  enum Sex: String, CaseIterable, Sendable, SQLCodable, Encodable {
    case female, male
  }

  /// Kilocalories that running a kilometre takes for each kilogram.
  private static let caloriesPerKilogram = 1.036
  /// Kilograms that stand in for a weight that was not given.
  private static let usualWeight = 80.0
  private static let femaleFactor = 0.9

  /// Kilograms.
  @Nullable var weight: Double?
  @Nullable var sex: Sex?

  var caloriesPerKilometre: Double {
    let calories = Self.caloriesPerKilogram * (weight ?? Self.usualWeight)
    return sex == .female ? calories * Self.femaleFactor : calories
  }
}

struct RunnerStore: TransactionScoped {
  let transaction: AppTransaction

  func profile(of person: Person.ID) throws -> RunnerProfile {
    let stored = try sql.first("SELECT weight, sex FROM runners WHERE person_id = \(person)") { row in
      try RunnerProfile(weight: row["weight"], sex: row["sex"])
    }
    return stored ?? RunnerProfile(weight: nil, sex: nil)
  }

  func set(_ profile: RunnerProfile, of person: Person.ID) throws {
    try sql.run(
      """
      INSERT INTO runners VALUES (\(person), \(profile.weight), \(profile.sex))
      ON CONFLICT (person_id) DO UPDATE SET weight = excluded.weight, sex = excluded.sex
      """)
  }

  /// Whether someone has a run, or has been asked to be a runner's contact.
  func runsOrFollows(_ person: Person.ID) throws -> Bool {
    try sql.exists(
      "SELECT 1 FROM runs WHERE person_id = \(person) UNION ALL SELECT 1 FROM run_contacts WHERE contact_id = \(person)"
    )
  }
}
