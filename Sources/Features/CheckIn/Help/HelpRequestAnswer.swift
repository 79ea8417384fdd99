import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

/// A request for help as responders see it.
struct HelpRequestAnswer: Exportable {
  static let columns = ["id", "state", "name", "text", "time", "taken_by", "notes", "alert"]
  static let laterColumns = ["phone", "building"]

  let id: HelpRequest.ID
  let state: HelpRequest.State
  @Nullable var name: String?
  let nameVouched: Bool
  @Nullable var text: String?
  @Nullable var location: Coordinate?
  let time: Instant
  @Nullable var takenBy: String?
  let notes: [HelpRequest.Note]
  @Nullable var alert: Alert.ID?
  let photo: Bool
  /// The way from the sender to the nearest one.
  @Nullable var defibrillator: String?
  @Nullable var phone: String?
  @Nullable var building: String?

  init(_ request: HelpRequest, directions: Directions?) {
    id = request.id
    state = request.state
    name = request.name
    nameVouched = request.isNameVouched
    text = request.text
    location = request.position
    time = request.createdAt
    takenBy = request.taker?.name
    notes = request.notes
    alert = request.alert
    photo = request.hasPhoto
    defibrillator = request.position.flatMap { directions?.line(from: $0) }
  }

  /// - Parameter language: That of the directions.
  static func list(_ requests: [HelpRequest], language: String? = nil, in transaction: AppTransaction) throws
    -> [HelpRequestAnswer]
  {
    let directions = try transaction.directions.find(to: HelpRequest.nearestPlace, in: [language])
    let buildings = try transaction.buildings(at: requests.map(\.position))
    let numbers = try transaction.numbers(of: requests.map(\.sender))
    return requests.enumerated().map { index, request in
      var answer = HelpRequestAnswer(request, directions: directions)
      answer.building = buildings[index]
      answer.phone = numbers[index]
      return answer
    }
  }

  var laterCells: [String?] { [phone, building] }

  func cells(ids: PublicIDs) -> [String?] {
    let noteLines = notes.map(\.text).joined(separator: "\n")
    let alertID = alert.map { ids.text($0) }
    return [ids.text(id), state.rawValue, name, text, time.description, takenBy, noteLines, alertID]
  }
}
