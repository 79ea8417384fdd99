import Foundation

/// An alert before it is published. Its members are the fields of `POST /v1/alerts`.
public struct NewAlert: Encodable, Hashable, Sendable {
  public var priority: Priority
  public var audience: Audience
  public var title: String?
  public var subtitle: String?
  /// Only a push that shows nothing may lack it.
  public var body: String?
  /// By language tag.
  public var translations: [String: Translation]?
  public var url: URL?
  public var image: URL?
  public var actions: [Action]?
  public var localization: Localization?
  public var data: [String: JSONValue]?
  /// The seconds for which it is worth sending.
  public var ttl: Int?
  public var sendAt: Date?
  public var author: String?
  public var drill: Bool?
  public var checkIn: Bool?
  /// A kind of place. Each push ends with the way to the nearest one.
  public var nearest: String?
  public var `public`: Bool?
  /// The emails, texts and calls that follow the push.
  public var reach: [ReachStep]?
  public var `repeat`: Repetition?
  public var apns: AppleOptions?
  /// The API's `fcm`, under Google's names.
  public var fcm: [String: JSONValue]?

  public init(_ priority: Priority, title: String? = nil, body: String?, to audience: Audience) {
    self.priority = priority
    self.title = title
    self.body = body
    self.audience = audience
  }
}

public struct Translation: Codable, Hashable, Sendable {
  public var title: String?
  public var subtitle: String?
  public var body: String

  public init(title: String? = nil, subtitle: String? = nil, body: String) {
    self.title = title
    self.subtitle = subtitle
    self.body = body
  }
}

/// The names of texts in the app's own translations, which its phones show in place of the alert's words.
public struct Localization: Encodable, Hashable, Sendable {
  public struct Reference: Encodable, Hashable, Sendable {
    public var key: String
    public var args: [String]?

    public init(_ key: String, args: [String]? = nil) {
      self.key = key
      self.args = args
    }
  }

  public var title: Reference?
  public var subtitle: Reference?
  public var body: Reference?

  public init(title: Reference? = nil, subtitle: Reference? = nil, body: Reference? = nil) {
    self.title = title
    self.subtitle = subtitle
    self.body = body
  }
}

public struct ReachStep: Encodable, Hashable, Sendable {
  public enum Way: String, Encodable, Sendable {
    case email, sms, voice
  }

  public enum Excuse: String, Encodable, Sendable {
    case received, acknowledged
  }

  public var by: Way
  /// Seconds after the push.
  public var after: Int
  public var unless: Excuse?

  public init(by way: Way, after: Int = 0, unless: Excuse? = nil) {
    by = way
    self.after = after
    self.unless = unless
  }
}

/// Sends an alert again until it is acknowledged.
public struct Repetition: Encodable, Hashable, Sendable {
  public enum Goal: String, Encodable, Sendable {
    case anyone, each
  }

  /// Seconds.
  public var interval: Int
  public var limit: Int
  public var until: Goal?
  public var escalateTo: Audience?
  public var escalateAfter: Int?

  public init(interval: Int, limit: Int, until: Goal? = nil) {
    self.interval = interval
    self.limit = limit
    self.until = until
  }
}
