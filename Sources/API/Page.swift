import Alerts
import TocsinFormats
import TocsinSupport

/// Which part of a list is wanted.
package struct Page: Sendable {
  package let query: Field
  package let limit: Int
  private let position: Int64?
  private let list: String
  private let ids: PublicIDs

  /// - Parameter list: The name of the list. The cursors of any other are refused.
  init(_ query: Field, list: String, ids: PublicIDs) throws(Problem) {
    self.query = query
    self.list = list
    self.ids = ids
    limit = try query["limit"]?.int(1...1000) ?? 100
    position = try query["cursor"].read { field throws(Problem) in
      guard let position = field.json.string.flatMap({ ids.position(ofCursor: $0, in: list) }) else {
        throw field.refusal("must be the `next` of an earlier page of this list.")
      }
      return position
    }
  }

  /// For lists that rise, and for lists that fall.
  package var after: Int64 { position ?? 0 }
  package var before: Int64 { position ?? .max }

  package func answer(_ items: [JSON], next: Int64?) -> JSON {
    ["items": items, "next": next.map { ids.cursor(at: $0, in: list) }]
  }

  /// For up to `limit + 1` items of a list whose cursor is a count.
  package func answer(counted items: [JSON]) -> JSON {
    answer(Array(items.prefix(limit)), next: items.count > limit ? after + Int64(limit) : nil)
  }

  /// For up to `limit + 1` rows, where the last one only shows that there is more.
  package func answer<Item>(_ rows: [Item], position: (Item) -> Int64, view: (Item) throws -> JSON) rethrows -> JSON {
    answer(try rows.prefix(limit).map(view), next: rows.count > limit ? position(rows[limit - 1]) : nil)
  }
}
