/// A part of a list.
public struct Page<Item: Decodable & Sendable>: Decodable, Sendable {
  public let items: [Item]
  /// The cursor of the next page. Nil at the end of the list.
  public let next: String?
}
