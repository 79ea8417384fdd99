import Foundation

/// A button on a notification.
public struct Action: Codable, Hashable, Sendable {
  public var id: String
  public var title: String
  /// The page that it opens.
  public var url: URL?

  public init(id: String, title: String, url: URL? = nil) {
    self.id = id
    self.title = title
    self.url = url
  }
}
