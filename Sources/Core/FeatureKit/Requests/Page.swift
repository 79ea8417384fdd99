import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

/// What a cursor can stand for.
package protocol CursorPosition: Sendable {
  init(cursorValue: Int64)
  var cursorValue: Int64 { get }
}

extension RowID: CursorPosition {
  package init(cursorValue: Int64) { self.init(row: cursorValue) }
  package var cursorValue: Int64 { row }
}

/// A count of the items before the page.
extension Int: CursorPosition {
  package init(cursorValue: Int64) { self.init(clamping: cursorValue) }
  package var cursorValue: Int64 { Int64(self) }
}

extension Instant: CursorPosition {
  package init(cursorValue: Int64) { self.init(milliseconds: cursorValue) }
  package var cursorValue: Int64 { milliseconds }
}

/// One page of a list, as the API answers it.
package struct ListAnswer<Item: Encodable & Sendable>: Encodable, Sendable {
  let items: [Item]
  @Nullable var next: String?
}

/// Which part of a list is wanted.
package struct Page<Position: CursorPosition>: Sendable {
  package let query: Field
  package let limit: Int
  /// Nil for the first page.
  package let position: Position?
  private let list: String
  private let ids: PublicIDs

  /// - Parameter list: The name of the list. The cursors of any other are refused.
  fileprivate init(_ query: Field, list: String, ids: PublicIDs) throws(Problem) {
    self.query = query
    self.list = list
    self.ids = ids
    limit = try query["limit"]?.int(1...1000) ?? 100
    position = try query["cursor"].read { field throws(Problem) in
      guard let text = field.json.string, let value = ids.position(ofCursor: text, in: list) else {
        throw field.refusal("must be the `next` of an earlier page of this list.")
      }
      return Position(cursorValue: value)
    }
  }

  /// Where a rising list, or a count, goes on.
  package var after: Position { position ?? Position(cursorValue: 0) }
  /// Where a falling list goes on.
  package var before: Position { position ?? Position(cursorValue: .max) }
  /// How many rows to read: one more than the page holds, which shows whether there are more.
  package var rowsToRead: Int { limit + 1 }

  package func answer<Item>(_ items: [Item], next: Position?) -> ListAnswer<Item> {
    ListAnswer(items: items, next: next.map { ids.cursor(at: $0.cursorValue, in: list) })
  }

  /// For up to `rowsToRead` rows.
  package func answer<Row, Item>(_ rows: [Row], position: (Row) -> Position, item: (Row) throws -> Item) rethrows
    -> ListAnswer<Item>
  {
    let next = rows.count > limit ? position(rows[limit - 1]) : nil
    return answer(try rows.prefix(limit).map(item), next: next)
  }
}

extension Page<Int> {
  /// For up to `rowsToRead` items of a list whose cursor is a count.
  package func answer<Item>(counted items: [Item]) -> ListAnswer<Item> {
    answer(Array(items.prefix(limit)), next: items.count > limit ? after + limit : nil)
  }
}

extension RequestContext {
  /// The query of a list: `limit`, `cursor` and `names`.
  /// - Parameter variant: Tells apart the lists of one route whose cursors count different things.
  package func page<Position>(by position: Position.Type, taking names: [String] = [], variant: String = "")
    throws(Problem) -> Page<Position>
  {
    var path = http.path
    if let own = caller.signIn {
      path.replace("/people/me/", with: "/people/\(ids.text(own.person.id))/")
    }
    return try Page(http.query().only(names + ["limit", "cursor"]), list: path + variant, ids: ids)
  }
}
