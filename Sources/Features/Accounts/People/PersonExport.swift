import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// All that is stored of a person, but for hashes. Other features add their parts through `PersonExportWanted`.
struct PersonExport: Sendable {
  private struct Account: Encodable {
    let person: PersonAnswer
    /// In base64.
    @Nullable var photo: String?
    let devices: [Merged]
    let sessions: [SessionAnswer]
    let identities: [PersonIdentity]
  }

  private struct Position: Encodable {
    let kind: String
    let lat: Double
    let lon: Double
  }

  private static let alertsInSlice = 200

  private let person: Person.ID
  private let document: StreamedJSON

  init(of person: Person, in transaction: AppTransaction) throws {
    let account = try Account(
      person: PersonAnswer(person, in: transaction),
      photo: transaction.people.photo(of: person.id)?.base64,
      devices: Self.devices(of: person.id, in: transaction),
      sessions: transaction.sessions.all(of: person.id).map { SessionAnswer($0, isCurrent: false) },
      identities: transaction.identities.all(of: person.id))
    var members = ["alerts": Self.alerts(of: person)]
    for part in try transaction.notify(PersonExportWanted(person: person.id)) {
      members.merge(part) { first, _ in first }
    }
    self.person = person.id
    document = .object(members, beside: Merged(account))
  }

  /// It throws if the export cannot be finished, which breaks the answer off.
  func send(to write: Response.Writer, from database: AppDatabase) async throws {
    do {
      // The lists of a person who is deleted meanwhile end early, with no error of their own.
      try await document.send(to: write, from: database) { _ = try $0.people.get(person) }
    } catch {
      let hasClientLeft = error is CancellationError
      if !hasClientLeft { database.installation.log.warning("An export was broken off", ["error": "\(error)"]) }
      throw error
    }
  }

  private static func devices(of person: Person.ID, in transaction: AppTransaction) throws -> [Merged] {
    try transaction.devices.all(of: person).map { device in
      let positions = try transaction.positions.all(of: device.id).map { stored in
        Position(kind: stored.isSpot ? "spot" : "fix", lat: stored.point.lat, lon: stored.point.lon)
      }
      return Merged(try DeviceAnswer(device, in: transaction), ["positions": positions])
    }
  }

  private static func alerts(of person: Person) -> StreamedJSON {
    .list(from: Alert.ID.highest) { before, transaction in
      let slice = try transaction.inbox.alerts(of: person.id, before: before, limit: alertsInSlice)
      let notices = slice.items.map { StreamedJSON(Notice($0, in: person.language, at: transaction.now)) }
      return Slice(items: notices, next: slice.next)
    }
  }
}
