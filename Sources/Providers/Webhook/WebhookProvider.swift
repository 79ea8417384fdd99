import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinProviderKit
import TocsinStore
import TocsinSupport

/// Tells outside systems what happens, through the entries of `webhooks`.
package struct WebhookProvider: Provider {
  package static let settingKeys = ["webhooks"]

  private let webhooks: [Webhook]

  package init(_ settings: Settings) throws(Problem) {
    webhooks = try Webhook.all(in: settings)
  }

  package func outlets(clock: any TimeSource) -> [any OutletTransport] {
    webhooks.map { WebhookTransport(webhook: $0, clock: clock) }
  }

  /// Without webhooks there are none, which spares the core the work of putting some events together.
  package var observers: [Observer] {
    guard !webhooks.isEmpty else { return [] }
    return [
      observer(announcing: RecipientsListed.self, as: Announcement.revisionStarting),
      observer(announcing: AlertCancelled.self) { event, _ in Announcement(event) },
      observer(announcing: AlertAcknowledged.self) { event, _ in Announcement(event) },
      observer(announcing: HelpCalled.self) { event, _ in Announcement(event) },
      observer(announcing: DeviceRetired.self, as: Announcement.deviceDead),
    ]
  }

  private func observer<Heard: Event & SendableMetatype>(
    announcing kind: Heard.Type, as announcement: @escaping @Sendable (Heard, AppTransaction) throws -> Announcement?
  ) -> Observer where Heard.Reply == Void {
    Observer(of: kind) { event, transaction in
      guard let announcement = try announcement(event, transaction) else { return }
      for webhook in webhooks where try webhook.wants(announcement, in: transaction) {
        try announcement.enqueue(for: webhook, in: transaction)
      }
    }
  }

  private struct StatusMembers: Encodable {
    let webhooks: [Merged]
  }

  package func status(in transaction: AppTransaction?) throws -> PluginStatus {
    var answers: [Merged] = []
    var warnings: [Warning] = []
    for webhook in webhooks {
      let status = try transaction?.outgoing.status(of: webhook.outlet)
      answers.append(Merged(OutletAnswer(status), ["name": webhook.name]))
      warnings += status?.warnings(code: "webhook", name: "The webhook \(webhook.name.quoted)") ?? []
    }
    return PluginStatus(StatusMembers(webhooks: answers), warnings: warnings)
  }
}
