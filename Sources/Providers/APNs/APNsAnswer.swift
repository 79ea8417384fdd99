import TocsinFormats
import TocsinProviderKit
import TocsinSupport

/// What one of Apple's answers means for the push, its connection and its channel.
enum APNsAnswer: Equatable {
  case verdict(Verdict)
  /// Nothing will pass until someone mends the configuration.
  case credentialRefused(String)
  /// This connection is spoilt, and a new one with a new provider token should work.
  case connectionSpoilt(String)
  case serverError(String)

  /// The bytes of Apple's reason that are kept.
  private static let longestReason = 64

  /// - Parameter isToOtherTopic: Whether the push had a topic with a suffix, such as `.voip`.
  init(status: Int, body: Bytes, isToOtherTopic: Bool = false) {
    let json = try? JSON(parsing: body, lenient: true)
    let reason = Self.reason(in: json) ?? "Status\(status)"
    switch (status, reason) {
    case (200, _):
      self = .verdict(.accepted)
    case (410, _):
      let since = json?["timestamp"]?.int.map { Instant(stored: $0) }
      self = .verdict(.gone(reason, since: since))
    case (_, "BadDeviceToken"), (_, "DeviceTokenNotForTopic"):
      self = .verdict(.unknownToken(reason))
    case (_, "ExpiredProviderToken"), (_, "UnrelatedKeyIdInToken"), (_, "TooManyProviderTokenUpdates"),
      (_, "IdleTimeout"):
      self = .connectionSpoilt(reason)
    case (_, "BadTopic") where isToOtherTopic, (_, "TopicDisallowed") where isToOtherTopic,
      (_, "Forbidden") where isToOtherTopic:
      self = .verdict(.badMessage(reason))
    case (401, _), (403, _), (_, "BadTopic"), (_, "MissingTopic"), (_, "TopicDisallowed"):
      self = .credentialRefused(reason)
    case (429, _), (408, _):
      self = .verdict(.retry(reason))
    case (500..., _), (..<400, _):
      self = .serverError(reason)
    case (_, "MissingDeviceToken"), (_, "BadPath"):
      self = .verdict(.failed(reason))
    default:
      self = .verdict(.badMessage(reason))
    }
  }

  private static func reason(in json: JSON?) -> String? {
    guard let given = json?["reason"]?.string else { return nil }
    let plain = given.utf8.filter { $0.isLetter || $0.isDigit }
    return plain.prefix(longestReason).text.nonEmpty
  }

  /// What to tell the operator of a channel that is parked for `reason`.
  static func explain(_ reason: String) -> String {
    "APNs answers \(reason). \(cure(for: reason))"
  }

  private static func cure(for reason: String) -> String {
    switch reason {
    case "InvalidProviderToken", "MissingProviderToken":
      "Check that team_id and key_id belong to key_file, and that the key is not revoked."
    case "ExpiredProviderToken":
      "Even new tokens count as expired, so this machine's clock is wrong. Set it with NTP."
    case "BadCertificate":
      "The client certificate is expired or revoked. Make a new one."
    case "BadCertificateEnvironment", "BadEnvironmentKeyIdInToken", "BadEnvironmentKeyInToken":
      "The credential is for Apple's other environment."
    case "BadTopic", "MissingTopic", "TopicDisallowed":
      "Set topic to the bundle id of an app that this credential covers."
    default:
      "Check the credential, and Apple's system status."
    }
  }
}
