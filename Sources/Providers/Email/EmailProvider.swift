import TocsinFeatureKit
import TocsinFormats
import TocsinOutbound
import TocsinProviderKit
import TocsinStore
import TocsinSupport

/// Sends all letters through the mail server of the section `smtp`, and writes those that carry alerts.
package struct EmailProvider: Provider {
  package static let settingKeys = Settings.keys(["url", "from", "username", "password", "ca_file"], under: "smtp")

  /// Nil on a server that sends no email.
  private let server: MailServer?

  package init(_ settings: Settings) throws(Problem) {
    server = try settings.root["smtp"].read { section throws(Problem) in
      try MailServer(section, path: settings.folder.path)
    }
  }

  package func outlets(clock: any TimeSource) -> [any OutletTransport] {
    guard let server else { return [] }
    return [MailTransport(server: server, clock: clock)]
  }

  package var observers: [Observer] {
    [
      Observer(of: RecipientsListed.self) { listed, transaction in
        try transaction.alertMail.write(toPeopleBehind: listed)
      },
      Observer(of: InstructionChanged.self) { changed, transaction in
        try transaction.alertMail.withdrawLetters(of: changed.alert)
      },
    ]
  }

  private struct StatusMembers: Encodable {
    let mail: OutletAnswer
  }

  package func status(in transaction: AppTransaction?) throws -> PluginStatus {
    let status = try transaction?.outgoing.status(of: .email)
    var answer = OutletAnswer(status)
    if server == nil { answer.state = "off" }
    return PluginStatus(StatusMembers(mail: answer), warnings: status?.warnings(code: "email", name: "Email") ?? [])
  }
}
