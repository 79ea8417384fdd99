import TocsinDatabase
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var descriptions: DescriptionStore { DescriptionStore(transaction: self) }
}

/// What caretakers prepare for the day on which a patient is lost, as the API shows it.
struct PatientDescription: Encodable, Sendable {
  /// What they look like, what they answer to, and where they may go.
  @Nullable var text: String?
  /// The number of the patient's own phone or watch. No search shows it.
  @Nullable var phone: String?
  /// The number that a finder is to call.
  @Nullable var contactPhone: String?
  var hasPhoto = false
}

struct DescriptionStore: TransactionScoped {
  let transaction: AppTransaction

  func get(of patient: Person.ID) throws -> PatientDescription {
    let stored = try sql.first(
      """
      SELECT words, own_phone, contact_phone, COALESCE(LENGTH(photo), 0) AS photo_size FROM care_descriptions
      WHERE person_id = \(patient)
      """
    ) { row in
      try PatientDescription(
        text: row["words"], phone: row["own_phone"], contactPhone: row["contact_phone"],
        hasPhoto: (row["photo_size"] as Int) > 0)
    }
    var description = stored ?? PatientDescription()
    description.hasPhoto = try description.hasPhoto || !transaction.people.withPhoto(among: [patient]).isEmpty
    return description
  }

  /// Without a photo for searches, the person's own stands in.
  func photo(of patient: Person.ID) throws -> Bytes? {
    try sql.value("SELECT photo FROM care_descriptions WHERE person_id = \(patient) AND photo IS NOT NULL")
      ?? transaction.people.photo(of: patient)
  }

  func save(_ description: PatientDescription, photo: Change<Bytes>, of patient: Person.ID) throws {
    try sql.run(
      """
      INSERT INTO care_descriptions (person_id, words, own_phone, contact_phone)
      VALUES (\(patient), \(description.text), \(description.phone), \(description.contactPhone))
      ON CONFLICT (person_id) DO UPDATE
      SET words = excluded.words, own_phone = excluded.own_phone, contact_phone = excluded.contact_phone
      """)
    guard case .set(let bytes) = photo else { return }
    try sql.run("UPDATE care_descriptions SET photo = \(bytes) WHERE person_id = \(patient)")
  }
}
