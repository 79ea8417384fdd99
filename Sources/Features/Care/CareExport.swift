import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

/// This feature's part of a person's export.
struct CareExport: Encodable, Sendable {
  let careLinks: [CareLink]
  let safeZones: [SafeZoneAnswer]
  let bookmarks: [BookmarkAnswer]
  let history: [Fix]

  init(of person: Person.ID, in transaction: AppTransaction) throws {
    careLinks = try transaction.careLinks.visible(to: person)
    safeZones = try transaction.safeZones.all(of: person).map(SafeZoneAnswer.init)
    bookmarks = try transaction.bookmarks.all(of: person).map { BookmarkAnswer($0) }
    history = try transaction.history.entries(of: person, from: .epoch, before: transaction.now + 1, limit: .max).map(
      \.fix)
  }
}
