import Alerts
import Formats
import Outbound
import People
import Support

/// Sends what is in the outbox.
package struct Mailer: Sendable {
  let server: MailServer
  let keeper: Bookkeeper
  let siteURL: String
  let log: Log

  package init(_ server: MailServer, keeper: Bookkeeper, siteURL: String, log: Log) {
    (self.server, self.keeper, self.siteURL, self.log) = (server, keeper, siteURL, log)
  }

  /// Runs until its task is cancelled.
  package func run() async {
    repeat {
      while !Task.isCancelled, (try? await sendOne()) == true {}
    } while (try? await Task.sleep(for: .milliseconds(250))) != nil
  }

  private func sendOne() async throws -> Bool {
    guard try await keeper.read(.normal, { try $0.hasLettersDue() }),
      let (letter, now) = try await keeper.write(
        .normal, { books in try books.takeLetter(siteURL: siteURL).map { ($0, books.now) } })
    else { return false }
    var failure: String?
    do {
      let id = keeper.installation.ids.text(.letter, letter.id)
      try await server.send(to: letter.recipient, subject: letter.subject, text: letter.body, id: id, at: now)
    } catch {
      failure = "\(error)"
      log.warning("An email could not be sent", ["reason": failure])
    }
    try await keeper.write { [failure] in try $0.settle(letter, error: failure) }
    return true
  }
}
