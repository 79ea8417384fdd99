import TocsinFormats
import TocsinSupport

/// What a publisher sets of a message to FCM. Each part has checked members under Google's names.
package struct FirebaseOptions: Equatable, Sendable {
  /// Members of `android`.
  package var delivery: JSON = [:]
  /// Members of `android.notification`.
  package var notification: JSON = [:]
  package var analyticsLabel: String?

  package init() {}

  /// An alert must not sound like one of a higher priority, which its publisher may have no right to.
  package func checkSuits(_ priority: Priority) throws(Problem) {
    guard let level = Priority(androidChannel: notification["channel_id"]?.string), level > priority else { return }
    throw .invalid(
      "`fcm.notification.channel_id` is the channel of priority \(level.rawValue), and the alert has a lower one.",
      code: "invalid_field")
  }
}

extension Priority {
  /// The notification channel that an Android app makes for this priority.
  package var androidChannel: String { "tocsin-\(rawValue)" }

  package init?(androidChannel: String?) {
    guard let match = Self.allCases.first(where: { $0.androidChannel == androidChannel }) else { return nil }
    self = match
  }
}
