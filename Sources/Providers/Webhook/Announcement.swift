import TocsinFeatureKit
import TocsinModel
import TocsinStore
import TocsinSupport

/// Something that has happened, as webhooks are told it.
struct Announcement {
  enum Kind: String, CaseIterable, Encodable, Sendable {
    case alertSent = "alert.sent"
    case alertCancelled = "alert.cancelled"
    case alertAcknowledged = "alert.acknowledged"
    case helpRequested = "help.requested"
    case deviceDead = "device.dead"
  }

  let kind: Kind
  let alert: Alert?
  /// The members of `data`, beside those about the alert.
  let facts: any Encodable & Sendable
  /// For a cancel, whether an all-clear or a retraction follows.
  private var isFollowedByEnding = false

  /// Tocsin's own format tells of repeats and not of quiet updates. A relay of CAP must learn of a new
  /// expiry, and a chat wants only what people would want to read.
  func isNews(in format: Webhook.Format) -> Bool {
    guard kind == .alertSent, let scope = alert?.revision.scope else { return format == .json || !isFollowedByEnding }
    switch format {
    case .json: return scope != .newcomers
    case .cap: return !scope.isRepeat
    case .slack, .teams: return scope == .all || scope == .reached
    }
  }

  private init(_ kind: Kind, about alert: Alert?, facts: any Encodable & Sendable = Merged()) {
    self.kind = kind
    self.alert = alert
    self.facts = facts
  }
}

// MARK: From the core's events

extension Announcement {
  private struct AcknowledgementFacts: Encodable {
    @Nullable var device: Device.ID?
    @Nullable var person: Person.ID?
  }

  private struct DeadDeviceFacts: Encodable {
    let device: DeviceAnswer
    @Nullable var token: String?
  }

  /// Nil for all but the first recipients of a revision.
  static func revisionStarting(_ listed: RecipientsListed, in transaction: AppTransaction) throws -> Announcement? {
    let revision = listed.revision
    guard listed.isFirst else { return nil }
    var alert = try transaction.alerts.get(revision.alert)
    alert.revision = revision
    return Announcement(.alertSent, about: alert, facts: ["repeat": revision.scope.isRepeat])
  }

  static func deviceDead(_ retired: DeviceRetired, in transaction: AppTransaction) throws -> Announcement {
    let device = try DeviceAnswer(retired.device, in: transaction)
    let token = transaction.installation.addressText(of: retired.device)
    return Announcement(.deviceDead, about: nil, facts: DeadDeviceFacts(device: device, token: token))
  }

  init(_ cancelled: AlertCancelled) {
    self.init(.alertCancelled, about: cancelled.alert)
    isFollowedByEnding = cancelled.isAnnounced
  }

  init(_ acknowledged: AlertAcknowledged) {
    let facts = AcknowledgementFacts(device: acknowledged.device, person: acknowledged.respondent.person)
    self.init(.alertAcknowledged, about: acknowledged.alert, facts: facts)
  }

  init(_ call: HelpCalled) {
    switch call {
    case .alert(let alert): self.init(.helpRequested, about: alert)
    case .request(let id): self.init(.helpRequested, about: nil, facts: ["request": id])
    }
  }
}
