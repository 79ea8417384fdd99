import TocsinFeatureKit
import TocsinFormats
import TocsinOutbound
import TocsinProviderKit
import TocsinStore
import TocsinSupport

/// Sends all letters through the mail server of the section `smtp`.
package struct EmailProvider: Provider {
  package static let settingKeys = Settings.keys(
    ["url", "from", "username", "password", "ca_file", "connections"], under: "smtp")

  private static let usualConnections = 16

  /// Nil on a server that sends no email.
  private let server: MailServer?
  private let connections: Int

  package init(_ settings: Settings) throws(Problem) {
    server = try settings.root["smtp"].read { section throws(Problem) in
      try MailServer(section, path: settings.folder.path)
    }
    connections = try settings.root["smtp"]?["connections"]?.int(1...200) ?? Self.usualConnections
  }

  package func outlets(clock: any TimeSource) -> [any OutletTransport] {
    guard let server else { return [] }
    return [MailTransport(server: server, clock: clock, concurrency: connections)]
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
