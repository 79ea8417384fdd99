import Foundation

/// An update of an alert. What it leaves out stays as it was.
public struct AlertChange: Encodable, Hashable, Sendable {
  public var title: String?
  public var subtitle: String?
  /// A new body drops the old translations.
  public var body: String?
  public var translations: [String: Translation]?
  public var url: URL?
  public var image: URL?
  /// An empty list removes the buttons.
  public var actions: [Action]?
  public var priority: Priority?
  /// Seconds from now.
  public var ttl: Int?
  public var audience: Audience?
  /// False sends it only to those who do not have the alert yet.
  public var notify: Bool?
  /// The revision that you have read. The update is refused with `alert_changed` if there is a newer one.
  public var revision: Int?

  public init(title: String? = nil, body: String? = nil, priority: Priority? = nil) {
    self.title = title
    self.body = body
    self.priority = priority
  }
}

/// The words with which an alert ends.
public struct AllClear: Encodable, Hashable, Sendable {
  public var title: String?
  public var body: String
  public var translations: [String: Translation]?

  public init(title: String? = nil, body: String, translations: [String: Translation]? = nil) {
    self.title = title
    self.body = body
    self.translations = translations
  }
}
