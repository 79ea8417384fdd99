import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

/// A check-in as responders and the alert's author see it.
struct CheckInAnswer: Exportable {
  static let columns = ["name", "status", "time"]

  let id: CheckIn.ID
  let status: CheckIn.Status
  @Nullable var name: String?
  let nameVouched: Bool
  let time: Instant
  @Nullable var location: Coordinate?
  let photo: Bool

  /// Only responders learn of the position and the photo.
  init(_ checkIn: CheckIn, forResponder: Bool) {
    id = checkIn.id
    status = checkIn.status
    name = checkIn.name
    nameVouched = checkIn.isNameVouched
    time = checkIn.time
    location = forResponder ? checkIn.position : nil
    photo = forResponder && checkIn.hasPhoto
  }

  func cells(ids: PublicIDs) -> [String?] {
    [name, status.rawValue, time.description]
  }
}

/// A check-in as the other recipients see it.
struct SafeAnswer: Encodable, Sendable {
  @Nullable var name: String?
  let nameVouched: Bool
  let time: Instant

  init(_ checkIn: CheckIn) {
    nameVouched = checkIn.isNameVouched
    time = checkIn.time
    name = checkIn.name
  }
}

/// A person who has not answered.
struct SilentAnswer: Encodable, Sendable {
  let status = "silent"
  let name: String
}
