/// The values of `apns-push-type`. The names are Apple's, and are stored.
package enum ApplePushType: String, CaseIterable, Sendable {
  case alert, background, voip, location, complication, widgets, controls
  case pushToTalk = "pushtotalk"
  case liveActivity = "liveactivity"
  case fileProvider = "fileprovider"

  /// What follows the bundle id in `apns-topic`.
  package var topicSuffix: String {
    switch self {
    case .alert, .background: ""
    case .voip: ".voip"
    case .pushToTalk: ".voip-ptt"
    case .location: ".location-query"
    case .complication: ".complication"
    case .fileProvider: ".pushkit.fileprovider"
    case .liveActivity, .widgets, .controls: ".push-type.\(rawValue)"
    }
  }

  /// Whether iOS issues tokens for this type alone. They take no other push, and a device's usual token takes none of these.
  package var hasOwnTokens: Bool { self != .alert && self != .background }

  /// The most bytes that Apple takes in a body.
  package var sizeLimit: Int { self == .voip ? 5120 : 4096 }
}
