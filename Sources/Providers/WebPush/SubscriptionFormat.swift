import TocsinCryptography
import TocsinFormats
import TocsinModel
import TocsinSupport

/// Reads the subscription that a browser gives: its object, or that as JSON text, as in a CSV file.
struct SubscriptionFormat: AddressFormat {
  private static let scheme = "https://".bytes
  private static let usualPort = ":443"

  var fieldName: String { "subscription" }

  func read(_ given: Field, for channel: Channel) throws(Problem) -> Bytes {
    var field = given
    if let text = given.json.string, let object = try? JSON(parsing: text) {
      field = Field(object, at: fieldName)
    }
    let keys = try field.required("keys")
    let endpoint = try field.required("endpoint")
    let point = try keys.required("p256dh")
    let secret = try keys.required("auth")

    guard let key = Bytes(base64: try point.string(limit: 100)), Agreement.isOnCurve(key) else {
      throw point.refusal("is not a point of P-256 in base64url.", code: "bad_token")
    }
    guard let auth = Bytes(base64: try secret.string(limit: 100)), auth.count == Subscription.authSize else {
      throw secret.refusal("must be 16 bytes in base64url.", code: "bad_token")
    }
    let subscription = try Self.subscription(at: endpoint, key: key, auth: auth)
    guard PushHosts.allows(subscription.authority, among: channel.allowedHosts) else {
      throw endpoint.refusal(
        "is not at a known push service. The operator can add its host to `allowed_hosts`.", code: "host_not_allowed")
    }
    return subscription.token
  }

  func text(of address: Bytes) -> String {
    Subscription(token: address).json.description
  }

  /// Each endpoint gets one spelling: without a fragment or the usual port, and with its host in lower case.
  private static func subscription(at endpoint: Field, key: Bytes, auth: Bytes) throws(Problem) -> Subscription {
    let url = try endpoint.string(limit: 2048).bytes
    let hostAndTarget = url.dropFirst(scheme.count).prefix { $0 != UInt8(ascii: "#") }
    var subscription = Subscription(key: key, auth: auth, endpoint: hostAndTarget)
    guard url.starts(with: scheme), !subscription.target.isEmpty, url.allSatisfy(\.isVisible) else {
      throw endpoint.refusal("must be an https URL with a path.", code: "bad_token")
    }
    let authority = subscription.authority.lowercased()
    subscription.authority = authority.hasSuffix(usualPort) ? String(authority.dropLast(usualPort.count)) : authority
    return subscription
  }
}
