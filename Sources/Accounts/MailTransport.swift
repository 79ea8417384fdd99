import Alerts
import People
import TocsinOutbound
import TocsinSupport

/// Hands queued letters to the mail server.
package struct MailTransport: OutletTransport {
  package let outlet = Outlet.email
  /// Mail servers limit the connections of one sender, some to very few.
  package let concurrency = 1
  package let timeout = Double(MailServer.timeout)

  private let server: MailServer
  private let clock: any TimeSource

  package init(_ server: MailServer, clock: any TimeSource) {
    self.server = server
    self.clock = clock
  }

  /// A secret link is made only now, so that no stored letter holds one.
  package func prepare(_ message: inout OutgoingMessage, in books: Books) throws {
    guard let purpose = message.purpose.flatMap(Purpose.init) else { return }
    let secret = Bytes.random(24).hex
    try books.keepTicket(secret, purpose, for: message.person)
    message.body += "\n\n\(books.installation.url)/account/\(purpose.rawValue)?token=\(secret)\n"
  }

  package func send(_ message: OutgoingMessage) async -> Handover {
    do {
      try await server.send(
        to: message.address ?? "", subject: message.subject ?? "", text: message.body, id: message.messageID,
        at: clock.now)
      return .accepted
    } catch let refusal as MailServer.Refusal {
      return .refused(refusal.description)
    } catch {
      return .unavailable("\(error)")
    }
  }
}
