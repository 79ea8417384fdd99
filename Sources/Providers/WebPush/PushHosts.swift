import TocsinFormats
import TocsinSupport

/// The hosts at which a subscription may point. Anyone can register one, so Tocsin posts only to known push services.
enum PushHosts {
  /// The push services of Chrome, Firefox, Safari and Edge.
  static let usual = [
    "fcm.googleapis.com", "jmt17.google.com", "updates.push.services.mozilla.com", "*.push.apple.com",
    "*.notify.windows.com",
  ]

  static func allows(_ authority: String, among patterns: [String]) -> Bool {
    patterns.contains { matches(authority, pattern: $0) }
  }

  /// `*.` stands for host labels alone, so that no user name, port or backslash hides behind it.
  private static func matches(_ authority: String, pattern: String) -> Bool {
    let suffix = pattern.dropFirst()
    guard pattern.hasPrefix("*."), authority.hasSuffix(suffix) else { return pattern == authority }
    let labels = authority.utf8.dropLast(pattern.utf8.count - 1)
    return !labels.isEmpty && labels.allSatisfy { $0.isLetter || $0.isDigit || ".-".utf8.contains($0) }
  }
}
