/// A first-in, first-out queue with constant-time ends.
package struct Deque<Element> {
  /// The oldest elements, in reverse order, so that the next one to leave is the last.
  private var front: [Element] = []
  /// The newest elements, in the order of their arrival.
  private var back: [Element] = []

  package init() {}

  @inline(__always) package var isEmpty: Bool { front.isEmpty && back.isEmpty }
  package var count: Int { front.count + back.count }
  package var first: Element? { front.last ?? back.first }

  package mutating func append(_ element: Element) { back.append(element) }

  @discardableResult package mutating func popFirst() -> Element? {
    if front.isEmpty {
      swap(&front, &back)
      front.reverse()
    }
    return front.popLast()
  }
}

extension Deque: Sendable where Element: Sendable {}
