import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

/// Someone who answers or asks for help, and what they say of themselves.
struct Sender: Sendable {
  static let fields = ["name", "photo", "location"]
  /// Seconds for which a device's last position stands in for one that is left out.
  private static let positionLifetime = 3600.0

  let respondent: Respondent
  /// The device that the request came from, if it did not come with a session.
  let device: Device.ID?
  /// The person whom that device may be with, while its tie waits to be confirmed.
  let unconfirmedFor: Person.ID?
  private(set) var name: String?
  let photo: Bytes?
  /// The fix that came with the request itself.
  let fix: Fix?
  private(set) var position: Coordinate?

  init(_ body: Field, of request: RequestContext) throws {
    guard let respondent = request.caller.respondent else {
      throw Problem.forbidden("This needs a device's secret or a session.")
    }
    self.respondent = respondent
    device = request.caller.device?.id
    unconfirmedFor = request.caller.device?.unconfirmedFor
    let given = try body["location"].map { try Fix($0, now: request.now) }
    fix = given?.isNoise == true ? nil : given
    position = fix?.position
    name = try body["name"]?.string(limit: 200, mayBeEmpty: true).trimmed.nonEmpty
    photo = try body["photo"].read(Photo.bytes)
  }

  /// Someone who answers by a text, a link or a key, which say nothing more of them.
  init(_ person: Person) {
    respondent = .person(person.id)
    device = nil
    unconfirmedFor = nil
    photo = nil
    fix = nil
  }

  /// The column `name_vouched`, for a table of what senders have sent: whether the name is that of the sender's account.
  static let nameVouchedColumn: SQL = """
    CASE WHEN name = (SELECT p.name FROM people p WHERE p.id = -who) THEN 1 ELSE 0 END AS name_vouched
    """

  var person: Person.ID? { respondent.person }

  /// Fills in a person's name and latest position, if they left those out. A position that they gave earlier is
  /// replaced only by a newer one.
  func completed(answering alert: Alert.ID? = nil, in transaction: AppTransaction) throws -> Sender {
    guard let person else { return self }
    var sender = self
    sender.name = try name ?? transaction.people.get(person).name
    guard position == nil else { return sender }

    var notBefore = transaction.now - Self.positionLifetime
    if let time = try transaction.helpRequests.timeOfPosition(from: respondent) {
      notBefore = max(notBefore, time)
    }
    if let alert, let time = try transaction.checkIns.timeOfPosition(from: respondent, answering: alert) {
      notBefore = max(notBefore, time)
    }
    let devices = try device.map { [$0] } ?? transaction.devices.all(of: person).map(\.id)
    sender.position = try transaction.positions.latest(among: devices, after: notBefore)
    return sender
  }
}
