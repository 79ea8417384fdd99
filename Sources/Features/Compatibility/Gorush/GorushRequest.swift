import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

/// gorush's `notifications`, as alerts to their tokens.
struct GorushRequest: Sendable {
  /// An entry of `logs`, for a token that gets no push.
  struct Failure: Encodable {
    let notifID: JSON?
    let type = "failed-push"
    let platform: String
    var token: JSON?
    let message: String
    var error = "BadDeviceToken"

    init(of notification: GorushNotification) {
      notifID = notification.fields.field["notif_id"]?.json
      platform = notification.platform == .apns ? "ios" : "android"
      message = notification.fields["message"]?.json.string ?? ""
    }
  }

  struct Item {
    var draft: Draft
    /// Each token as the request has written it.
    fileprivate var spellings: [Bytes?: JSON] = [:]
    /// The notification's entry in `logs`, without a token.
    fileprivate let blankFailure: Failure

    /// The entry for a device that a provider has called dead.
    func failure(of device: Device) -> Failure {
      var failure = blankFailure
      failure.token = spellings[device.token]
      if device.state == .gone { failure.error = "Unregistered" }
      return failure
    }
  }

  private static let itemLimit = 100

  private(set) var items: [Item] = []
  private(set) var tokenCount = 0
  /// The tokens that cannot be right.
  private(set) var failures: [Failure] = []

  private let grant: Grant
  private let installation: Installation

  init(_ given: Field, from grant: Grant, in installation: Installation, now: Instant) throws(Problem) {
    self.grant = grant
    self.installation = installation
    let body = given.withLowercaseNames
    guard let count = body.json["notifications"]?.array?.count else { throw .invalid("Missing notifications field.") }
    guard count > 0 else { throw .invalid("Notifications field is empty.") }
    guard count <= Self.itemLimit else {
      throw .invalid("Number of notifications(\(count)) over limit(\(Self.itemLimit))")
    }
    for field in try body.required("notifications").list(limit: Self.itemLimit) {
      let notification = try GorushNotification(field.withLowercaseNames)
      let draft =
        notification.platform == .apns
        ? try GorushApplePush(notification: notification).draft(at: now)
        : try GorushFirebasePush(notification: notification).draft(at: now)
      var item = Item(draft: draft, blankFailure: Failure(of: notification))
      try addTokens(of: notification, to: &item)
      items.append(item)
    }
  }

  /// A bad token is noted as a failure, and does not stop the others.
  private mutating func addTokens(of notification: GorushNotification, to item: inout Item) throws(Problem) {
    let tokens = try notification.tokens()
    tokenCount += tokens.count
    guard tokenCount <= RawToken.limit else {
      throw .invalid("A request takes \(RawToken.limit.grouped) tokens at most.")
    }
    let environment = try notification.environment()
    var fields: JSON = ["app": try app(of: notification), "environment": environment]
    // An app that is not set up is a fault of the request, and not of each token.
    try grant.checkIncludes(app: installation.channel(for: notification.platform, in: Field(fields)).app)

    for token in tokens {
      fields["token"] = token.json
      guard var wanted = try? Registration(Field(fields), in: installation, assuming: notification.platform) else {
        var failure = item.blankFailure
        failure.token = token.json == .null ? nil : token.json
        failures.append(failure)
        continue
      }
      if item.draft.content.apple.pushType.hasOwnTokens { wanted.state = .direct }
      item.draft.tokens.append(RawToken(wanted, namesEnvironment: environment != nil))
      item.spellings[wanted.token] = token.json
    }
  }

  /// The app that `topic` or a further field `app` names, or else the first.
  private func app(of notification: GorushNotification) throws(Problem) -> String? {
    let field = notification.fields["app"]
    let named = try field.read(installation.app)
    let usable = named.map { [$0] } ?? grant.scope?.apps ?? installation.apps
    guard notification.platform == .apns,
      let owner = try GorushApplePush(notification: notification).app(in: installation, preferring: usable)
    else { return usable.first }
    if let field, named != owner { throw field.refusal("is not the app of that `topic`, which is \(owner.quoted).") }
    return owner
  }
}
