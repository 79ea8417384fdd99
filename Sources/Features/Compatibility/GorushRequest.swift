import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

/// gorush's `notifications`, as alerts to the devices that have those tokens.
struct GorushRequest: Sendable {
  struct Item {
    /// Its audience is everyone until the devices have been stored and have ids.
    let draft: Draft
    let devices: [Registration]
  }

  /// An entry of `logs`, for a token that cannot be right.
  struct Failure: Encodable {
    let notifID: JSON?
    let type = "failed-push"
    let platform: String
    let token: JSON?
    let message: String
    let error = "BadDeviceToken"

    init(token: Field, of notification: GorushNotification) {
      let id = notification.field.json["notif_id"]
      notifID = id == .null ? nil : id
      platform = notification.platform == .apple ? "ios" : "android"
      self.token = token.json == .null ? nil : token.json
      message = notification.field.json["message"]?.string ?? ""
    }
  }

  private static let itemLimit = 100
  /// Tokens of all notifications together.
  private static let tokenLimit = 10_000

  private(set) var items: [Item] = []
  private(set) var tokenCount = 0
  private(set) var failures: [Failure] = []

  private let grant: Grant

  init(_ body: Field, from grant: Grant, in installation: Installation, now: Instant) throws(Problem) {
    self.grant = grant
    guard let given = body.json["notifications"]?.array?.count else { throw .invalid("Missing notifications field.") }
    guard given > 0 else { throw .invalid("Notifications field is empty.") }
    guard given <= Self.itemLimit else {
      throw .invalid("Number of notifications(\(given)) over limit(\(Self.itemLimit))")
    }
    for field in try body.required("notifications").list(limit: Self.itemLimit) {
      let notification = try GorushNotification(field)
      let devices = try readDevices(of: notification, in: installation)
      let draft = try Draft(Field(notification.alert(at: now)), in: installation, now: now)
      items.append(Item(draft: draft, devices: devices))
    }
  }

  /// A bad token is noted as a failure, and does not stop the others.
  private mutating func readDevices(of notification: GorushNotification, in installation: Installation) throws(Problem)
    -> [Registration]
  {
    let tokens = try notification.tokens(limit: Self.tokenLimit)
    tokenCount += tokens.count
    guard tokenCount <= Self.tokenLimit else {
      throw .invalid("A request takes \(Self.tokenLimit.grouped) tokens at most.")
    }
    let app = notification.field.json["app"] ?? (grant.scope?.apps ?? installation.apps).first.json
    var fields: JSON = ["app": app, "environment": notification.environment]
    // An app that is not set up is a fault of the request, and not of each token.
    try grant.checkIncludes(app: installation.channel(for: notification.platform, in: Field(fields)).app)

    var devices: [Registration] = []
    for token in tokens {
      fields["token"] = token.json
      do {
        devices.append(try Registration(Field(fields), in: installation, assuming: notification.platform))
      } catch {
        failures.append(Failure(token: token, of: notification))
      }
    }
    return devices
  }
}
