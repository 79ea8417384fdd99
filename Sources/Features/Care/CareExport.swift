import TocsinFeatureKit
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

/// This feature's part of a person's export.
enum CareExport {
  private static let fixesInSlice = 1000

  static func members(of person: Person.ID, in transaction: AppTransaction) throws -> [String: StreamedJSON] {
    [
      "care_links": .list(try transaction.careLinks.visible(to: person)),
      "safe_zones": .list(try transaction.safeZones.all(of: person).map(SafeZoneAnswer.init)),
      "bookmarks": .list(try transaction.bookmarks.all(of: person).map { BookmarkAnswer($0) }),
      "journeys": .list(try transaction.journeys.all(of: person)),
      "care_teams": .list(try transaction.teams.all(ofMember: person) + transaction.teams.all(ofResident: person)),
      "description": StreamedJSON(try transaction.descriptions.get(of: person)),
      "incidents": incidents(of: person),
      "history": history(of: person, before: transaction.now + 1),
    ]
  }

  private static func history(of person: Person.ID, before end: Instant) -> StreamedJSON {
    .list(from: end) { before, transaction in
      let slice = try transaction.history.slice(of: person, from: .epoch, before: before, limit: fixesInSlice)
      return Slice(items: slice.items.map { StreamedJSON($0.fix) }, next: slice.next)
    }
  }

  private static func incidents(of person: Person.ID) -> StreamedJSON {
    .list(from: Incident.ID.highest) { before, transaction in
      let incidents = try transaction.incidents.list(of: person, before: before, limit: 1)
      let records = try incidents.map { incident in
        try Merged(IncidentAnswer(incident, in: transaction, language: nil), IncidentRecord(incident, in: transaction))
      }
      return Slice(items: records.map { StreamedJSON($0) }, next: incidents.last?.id)
    }
  }
}
