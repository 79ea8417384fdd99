import Foundation

/// The address at which a provider reaches one installation of an app.
public struct PushToken: Codable, Hashable, Sendable {
  /// A build that Xcode runs is in the sandbox. TestFlight and the App Store are in production.
  public enum Environment: String, Codable, Sendable {
    case production, sandbox
  }

  let platform: String
  let token: String
  let environment: Environment?
  /// Only a publisher of several apps needs to name one.
  var app: String?

  /// - Parameter token: As iOS gives it to the app's delegate.
  public static func apns(_ token: Data, environment: Environment) -> PushToken {
    apns(hex: token.map { String(format: "%02x", $0) }.joined(), environment: environment)
  }

  /// - Parameter environment: Nil leaves it to the server's configuration.
  public static func apns(hex: String, environment: Environment? = nil) -> PushToken {
    PushToken(platform: "apns", token: hex, environment: environment)
  }

  public static func firebase(_ token: String) -> PushToken {
    PushToken(platform: "fcm", token: token, environment: nil)
  }

  /// The same token, for one of a server's several apps.
  public func ofApp(_ name: String) -> PushToken {
    PushToken(platform: platform, token: token, environment: environment, app: name)
  }
}
