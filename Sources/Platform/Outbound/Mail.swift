import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// An address that is safe in a header and in an SMTP command, in lower case.
package func emailAddress(_ field: Field) throws(Problem) -> String {
  let text = try field.string(limit: 254).trimmed.lowercased()
  guard let (local, domain) = text.cut(at: "@"), !local.isEmpty, domain.dropFirst().dropLast().contains("."),
    !domain.contains("@"),
    text.utf8.allSatisfy({ $0 > 32 && $0 != 127 && !"<>(),;:\\\"[]".utf8.contains($0) })
  else { throw field.refusal("must be an email address.") }
  return text
}

/// The `smtp` section, and the way to send through it.
package struct MailServer: Sendable {
  /// The server works, and did not take one letter.
  package struct Refusal: Error, CustomStringConvertible {
    package let description: String
  }

  /// Seconds for one letter.
  package static let timeout = 30

  private let url: String, sender: String
  private let login: (name: String, password: String)?
  private let caFile: String?
  private let isLoopback: Bool

  package init(_ field: Field, path: (Field) throws(Problem) -> String) throws(Problem) {
    let address = try field.required("url")
    url = try address.string(limit: 500)
    guard url.hasPrefix("smtp"), let endpoint = Endpoint("http" + url.dropFirst(4)) else {
      throw address.refusal("must be such as smtp://mail.example.org:587 or smtps://mail.example.org.")
    }
    (sender, caFile, isLoopback) = try (
      emailAddress(field.required("from")), field["ca_file"].read(path), endpoint.isLoopback
    )
    login = try field["username"].read { name throws(Problem) in
      try (name.string(limit: 500), field.required("password").string(limit: 500))
    }
  }

  /// `id` stays the same on every try. It demands TLS, except on loopback.
  package func send(to recipient: String, subject: String, text: String, id: String, at now: Instant) async throws {
    // Encoded throughout, so that no text can end a header or the message.
    let words = Array(subject.unicodeScalars).chunks(of: 11).map {
      "=?UTF-8?B?\(String(String.UnicodeScalarView($0)).bytes.base64)?="
    }
    let head = [
      "From: \(sender)", "To: \(recipient)", "Subject: \(words.joined(separator: "\r\n "))", "Date: \(httpDate(now))",
      "Message-ID: <\(id)@\(sender.cut(at: "@")?.after ?? "")>", "Auto-Submitted: auto-generated", "MIME-Version: 1.0",
      "Content-Type: text/plain; charset=utf-8", "Content-Transfer-Encoding: base64", "",
    ]
    let body = text.replacing("\n", with: "\r\n").bytes.chunks(of: 57).map(\.base64)
    var fetch = Fetch(url)
    (fetch.body, fetch.caFile) = ((head + body + [""]).joined(separator: "\r\n").bytes, caFile)
    fetch.timeout = Self.timeout
    fetch.envelope = Fetch.Envelope(
      sender: sender, recipient: recipient, login: login, needsTLS: !isLoopback || caFile != nil)
    _ = try await fetch.send()
  }
}
