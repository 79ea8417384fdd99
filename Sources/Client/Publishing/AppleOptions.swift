import Foundation

/// The `apns` of an alert.
public struct AppleOptions: Encodable, Hashable, Sendable {
  /// All but the first two need `Audience.tokens`, with the tokens that iOS gives for that type.
  public enum PushType: String, Encodable, Sendable {
    case alert, background, voip, location, complication, widgets, controls
    case pushToTalk = "pushtotalk"
    case liveActivity = "liveactivity"
    case fileProvider = "fileprovider"
  }

  public var pushType: PushType?
  public var badge: Int?
  public var sound: String?
  /// Of a critical alert's sound, from 0 to 1.
  public var volume: Double?
  public var category: String?
  public var threadID: String?
  public var collapseID: String?
  public var mutableContent: Bool?
  public var contentAvailable: Bool?
  public var relevanceScore: Double?
  public var targetContentID: String?
  public var filterCriteria: String?
  public var launchImage: String?
  public var activity: LiveActivity?

  public init(pushType: PushType? = nil, badge: Int? = nil, sound: String? = nil, activity: LiveActivity? = nil) {
    self.pushType = pushType ?? (activity == nil ? nil : .liveActivity)
    self.badge = badge
    self.sound = sound
    self.activity = activity
  }
}

/// What a push does to a Live Activity.
public struct LiveActivity: Encodable, Hashable, Sendable {
  public enum Event: String, Encodable, Sendable {
    case start, update, end
  }

  public var event: Event
  public var contentState: [String: JSONValue]
  /// A start needs these two.
  public var attributesType: String?
  public var attributes: [String: JSONValue]?
  public var staleAt: Date?
  public var dismissAt: Date?

  public init(_ event: Event, contentState: [String: JSONValue]) {
    self.event = event
    self.contentState = contentState
  }
}
