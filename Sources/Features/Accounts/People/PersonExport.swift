import TocsinFeatureKit
import TocsinModel
import TocsinStore
import TocsinSupport

/// All that is stored of a person, but for hashes. Other features add their parts through `PersonExportWanted`.
struct PersonExport: Encodable, Sendable {
  private struct Account: Encodable {
    let person: PersonAnswer
    /// In base64.
    @Nullable var photo: String?
    let devices: [Merged]
    let alerts: [Notice]
    let sessions: [SessionAnswer]
    let identities: [PersonIdentity]
  }

  private struct Position: Encodable {
    let kind: String
    let lat: Double
    let lon: Double
  }

  private static let alertsReadAtOnce = 1000

  private let parts: Merged

  init(of person: Person, in transaction: AppTransaction) throws {
    let account = try Account(
      person: PersonAnswer(person, in: transaction),
      photo: transaction.people.photo(of: person.id)?.base64,
      devices: Self.devices(of: person.id, in: transaction),
      alerts: Self.alerts(of: person, in: transaction),
      sessions: transaction.sessions.all(of: person.id).map { SessionAnswer($0, isCurrent: false) },
      identities: transaction.identities.all(of: person.id))
    var parts = try transaction.notify(PersonExportWanted(person: person.id))
    parts.append(account)
    self.parts = Merged(parts)
  }

  func encode(to encoder: any Encoder) throws {
    try parts.encode(to: encoder)
  }

  private static func devices(of person: Person.ID, in transaction: AppTransaction) throws -> [Merged] {
    try transaction.devices.all(of: person).map { device in
      let positions = try transaction.positions.all(of: device.id).map { stored in
        Position(kind: stored.isSpot ? "spot" : "fix", lat: stored.point.lat, lon: stored.point.lon)
      }
      return Merged(try DeviceAnswer(device, in: transaction), ["positions": positions])
    }
  }

  private static func alerts(of person: Person, in transaction: AppTransaction) throws -> [Notice] {
    var notices: [Notice] = []
    var next: Alert.ID? = .highest
    while let before = next {
      let slice = try transaction.inbox.alerts(of: person.id, before: before, limit: alertsReadAtOnce)
      notices += slice.items.map { Notice($0, in: person.language, at: transaction.now) }
      next = slice.next
    }
    return notices
  }
}
