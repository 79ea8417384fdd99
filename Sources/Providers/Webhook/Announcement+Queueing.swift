import TocsinFeatureKit
import TocsinModel
import TocsinStore
import TocsinSupport

/// An announcement is stored by the transaction that caused it, so none is lost and none is told too early.
extension Announcement {
  /// Seconds for which a message is tried.
  private static let lifetime = 3.0 * 86400
  /// An alert's events keep their order. Once this many wait, further acknowledgements go out of turn, so that a crowd's
  /// answers cannot hold up an all-clear.
  private static let longestSequence = 50

  private struct Body: Encodable {
    let type: Kind
    let timestamp: Instant
    let data: Merged
  }

  private struct ReadableAlert: Encodable {
    let alert: Notice
    let audience: Audience
  }

  /// Of an alert that a webhook may not read, it learns only the id.
  private struct HiddenAlert: Encodable {
    let alert: [String: Alert.ID]
  }

  func enqueue(for webhook: Webhook, in transaction: AppTransaction) throws {
    guard let text = try text(for: webhook, in: transaction) else { return }
    let expiry = transaction.now + Self.lifetime
    var message = OutgoingMessage(to: webhook.outlet, body: text, priority: priority, expiresAt: expiry)
    message.messageID = "msg_" + message.messageID
    message.sequence = try sequence(on: webhook.outlet, in: transaction)
    try transaction.outgoing.enqueue(message)
  }

  private func text(for webhook: Webhook, in transaction: AppTransaction) throws -> String? {
    switch webhook.format {
    case .json:
      let body = Body(type: kind, timestamp: transaction.now, data: data(for: webhook, at: transaction.now))
      return try JSONCoding.answer(body, ids: transaction.ids).text
    case .slack: return ChatPost(self, for: webhook, in: transaction).slack.description
    case .teams: return ChatPost(self, for: webhook, in: transaction).teams.description
    case .cap: return try alert.map { try CAPWriter(transaction: transaction).message($0).document.text }
    }
  }

  private func data(for webhook: Webhook, at now: Instant) -> Merged {
    guard let alert else { return Merged(facts) }
    guard webhook.mayRead(alert) else { return Merged(facts, HiddenAlert(alert: ["id": alert.id])) }
    return Merged(
      facts, ReadableAlert(alert: Notice(alert, in: webhook.language, at: now), audience: alert.revision.audience))
  }

  /// Whether it can come in great numbers, and tells nobody what to do.
  private var isMinor: Bool { kind == .deviceDead || kind == .alertAcknowledged }

  /// Nil goes after every priority. A request for help is an emergency, though no alert carries it.
  private var priority: Priority? {
    guard !isMinor else { return nil }
    return alert?.revision.priority ?? .emergency
  }

  private func sequence(on outlet: Outlet, in transaction: AppTransaction) throws -> String? {
    guard let alert else { return nil }
    let sequence = transaction.ids.text(alert.id)
    guard isMinor else { return sequence }
    let waiting = try transaction.outgoing.pendingCount(inSequence: sequence, on: outlet)
    return waiting < Self.longestSequence ? sequence : nil
  }
}
