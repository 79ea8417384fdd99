import TocsinFormats

/// The totals of one kind of thing that a mock has handled, and the latest of them.
package struct MockRecord<Item: Sendable & JSONRepresentable>: Sendable, JSONRepresentable {
  /// How many of the latest items are kept at least.
  private static var memory: Int { 1000 }

  /// The latest items, oldest first.
  package private(set) var items: [Item] = []
  package private(set) var received = 0
  package private(set) var accepted = 0

  package init() {}

  mutating func add(_ item: Item, isAccepted: Bool) {
    received += 1
    if isAccepted { accepted += 1 }
    // Old items are dropped many at a time, since each removal moves all the others.
    if items.count / 2 >= Self.memory { items.removeFirst(Self.memory) }
    items.append(item)
  }

  package var json: JSON {
    ["received": received, "accepted": accepted, "items": Array(items.suffix(Self.memory))]
  }
}
