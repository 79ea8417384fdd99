/// A first-in, first-out queue with constant-time ends.
///
/// It is inlinable so that other modules get a copy for their element type. The generic one costs a fan-out 2% of its time.
@usableFromInline package struct Deque<Element> {
  /// The oldest elements, in reverse order, so that the next one to leave is the last.
  @usableFromInline var front: [Element] = []
  /// The newest elements, in the order of their arrival.
  @usableFromInline var back: [Element] = []

  @inlinable package init() {}

  @inlinable package var isEmpty: Bool { front.isEmpty && back.isEmpty }
  @inlinable package var count: Int { front.count + back.count }
  @inlinable package var first: Element? { front.last ?? back.first }

  @inlinable package mutating func append(_ element: Element) { back.append(element) }

  @inlinable @discardableResult package mutating func popFirst() -> Element? {
    if front.isEmpty {
      swap(&front, &back)
      front.reverse()
    }
    return front.popLast()
  }
}

extension Deque: Sendable where Element: Sendable {}
