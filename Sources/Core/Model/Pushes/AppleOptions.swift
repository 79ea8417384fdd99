import TocsinFormats
import TocsinSupport

/// The fields of a push that app developers set themselves. They carry Apple's names.
package struct AppleOptions: Equatable, Sendable {
  package var pushType = ApplePushType.alert
  package var badge: Int?
  package var sound: String?
  /// Of a critical alert's sound, from 0 to 1.
  package var volume: Double?
  package var category: String?
  package var threadID: String?
  /// A push replaces an earlier one with the same id on the phone.
  package var collapseID: String?
  package var isMutable = false
  /// Whether a push that shows something also wakes the app.
  package var wakesApp = false
  package var relevanceScore: Double?
  package var targetContentID: String?
  package var filterCriteria: String?
  package var launchImage: String?
  package var activity: LiveActivity?

  /// The start of Tocsin's own collapse ids. No publisher may use it.
  package static let ownCollapsePrefix = "tocsin/"

  package init() {}

  /// Whether it is a silent push that only wakes the app.
  package var isBackground: Bool { pushType == .background }

  /// For an alert of Tocsin's own that replaces the one before of the same `name`, and that no publisher can replace.
  package mutating func collapse(withOwn name: String) {
    collapseID = Self.ownCollapsePrefix + name
  }
}

/// What a push does to a Live Activity.
package struct LiveActivity: Equatable, Sendable {
  package enum Event: String, CaseIterable, Sendable {
    case start, update, end
  }

  package var event: Event
  /// The app's own `ContentState`.
  package var state: JSON
  /// The name and the value of the app's `ActivityAttributes`, which only a start has.
  package var attributesType: String?
  package var attributes: JSON?
  package var staleAt: Instant?
  package var dismissAt: Instant?

  package init(_ event: Event, state: JSON) {
    self.event = event
    self.state = state
  }
}
