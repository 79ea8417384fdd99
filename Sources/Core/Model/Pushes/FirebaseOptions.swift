import TocsinFormats

/// What a publisher sets of a message to FCM. Each part has checked members under Google's names.
package struct FirebaseOptions: Equatable, Sendable {
  /// Members of `android`.
  package var delivery: JSON = [:]
  /// Members of `android.notification`.
  package var notification: JSON = [:]
  package var analyticsLabel: String?

  package init() {}
}

extension Priority {
  /// The notification channel that an Android app makes for this priority.
  package var androidChannel: String { "tocsin-\(rawValue)" }

  package init?(androidChannel: String?) {
    guard let match = Self.allCases.first(where: { $0.androidChannel == androidChannel }) else { return nil }
    self = match
  }
}
