import TocsinModel
import TocsinOutbound
import TocsinProviderKit
import TocsinStore
import TocsinSupport

/// Hands queued letters to the mail server.
struct MailTransport: OutletTransport {
  private static let linkSecretBytes = 24

  let server: MailServer
  let clock: any TimeSource
  let concurrency: Int
  let outlet = Outlet.email
  let timeout = Double(MailServer.timeout)
  let longestWaitAfterRefusal = 900.0

  var trial: OutletTrial? { OutletTrial(of: "The mail server", run: server.tryConnection) }

  /// A secret link is made only here, so that no stored letter holds one.
  func prepare(_ message: inout OutgoingMessage, in transaction: AppTransaction) throws {
    if let copy = message.copy {
      message.subject = copy.text.subject
      message.body = copy.letter
    }
    guard let purpose = TicketPurpose.mailed.first(where: { $0.name == message.purpose }) else { return }
    let secret = Bytes.random(Self.linkSecretBytes).hex
    try transaction.tickets.keep(secret, for: purpose, of: message.person)
    message.body += "\n\n\(transaction.installation.url)/account/\(purpose.name)?token=\(secret)\n"
  }

  func send(_ message: OutgoingMessage) async -> Handover {
    do {
      try await server.send(
        to: message.address ?? "", subject: message.subject ?? "", text: message.body, id: message.messageID,
        at: clock.now)
      return .accepted
    } catch let refusal as MailServer.Refusal {
      return refusal.isPermanent ? .rejected(refusal.description) : .refused(refusal.description)
    } catch {
      return .unavailable("\(error)")
    }
  }
}
