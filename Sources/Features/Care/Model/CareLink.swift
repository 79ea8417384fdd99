import TocsinModel
import TocsinStore
import TocsinSupport

/// One caretaker's tie to one patient, as the API shows it.
struct CareLink: Encodable, Sendable, PubliclyIdentified {
  typealias ID = RowID<CareLink>
  static let publicIDKind = PublicIDKind(9, noun: "link")

  let id: ID
  let patient: Person.ID
  let patientName: String
  /// Whether the patient has no sign-in.
  let dependant: Bool
  let caretaker: Person.ID
  let caretakerName: String
  @Nullable var caretakerPhone: String?
  let createdAt: Instant
}
