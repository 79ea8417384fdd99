import TocsinFeatureKit
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

/// A check-in as responders and the alert's author see it.
struct CheckInAnswer: Exportable {
  static let columns = ["name", "status", "time"]
  static let laterColumns = ["phone", "building", "marked_by"]

  let id: CheckIn.ID
  let status: CheckIn.Status
  @Nullable var name: String?
  let nameVouched: Bool
  let time: Instant
  @Nullable var location: Coordinate?
  let photo: Bool
  @Nullable var markedBy: String?
  /// Only of someone who was marked, so that the mark can be taken back.
  let person: Person.ID?
  @Nullable var phone: String?
  @Nullable var building: String?

  /// Only responders learn of the position, the photo and the number.
  init(_ checkIn: CheckIn, forResponder: Bool) {
    id = checkIn.id
    status = checkIn.status
    nameVouched = checkIn.isNameVouched
    time = checkIn.time
    photo = forResponder && checkIn.hasPhoto
    person = checkIn.markedBy == nil ? nil : checkIn.respondent.person
    name = checkIn.name
    location = forResponder ? checkIn.position : nil
    markedBy = checkIn.markedBy
  }

  static func list(_ checkIns: [CheckIn], forResponder: Bool, in transaction: AppTransaction) throws -> [CheckInAnswer]
  {
    var answers = checkIns.map { CheckInAnswer($0, forResponder: forResponder) }
    guard forResponder else { return answers }
    let buildings = try transaction.buildings(at: checkIns.map(\.position))
    let numbers = try transaction.numbers(of: checkIns.map(\.respondent))
    for index in answers.indices {
      answers[index].building = buildings[index]
      answers[index].phone = numbers[index]
    }
    return answers
  }

  func cells(ids: PublicIDs) -> [String?] {
    [name, status.rawValue, time.description]
  }

  var laterCells: [String?] { [phone, building, markedBy] }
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
struct SilentAnswer: Exportable {
  static let columns = CheckInAnswer.columns
  static let laterColumns = CheckInAnswer.laterColumns

  let status = "silent"
  let name: String
  let person: Person.ID
  @Nullable var phone: String?

  init(_ person: Person, forResponder: Bool) {
    name = person.name
    self.person = person.id
    phone = forResponder ? person.numberToRing : nil
  }

  var id: Person.ID { person }
  var location: Coordinate? { nil }
  var nameVouched: Bool { true }
  var laterCells: [String?] { [phone, nil, nil] }

  func cells(ids: PublicIDs) -> [String?] { [name, status, nil] }
}
