/// A part of a list that is searched with bounded effort. It can be short, and only a nil `next` is the end.
package struct Slice<Item, Position> {
  package let items: [Item]
  package let next: Position?

  package init(items: [Item], next: Position?) {
    self.items = items
    self.next = next
  }
}

extension Slice: Sendable where Item: Sendable, Position: Sendable {}
