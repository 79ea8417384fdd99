import TocsinFormats
import TocsinSupport

extension MockSMTP {
  /// One letter that the mock received.
  package struct Letter: Sendable {
    package let sender: String
    package let recipients: [String]
    /// The headers and the body as they were sent, without the line ends and the dots that SMTP adds.
    package let lines: [String]
    /// The code of the mock's reply, which is 250 if it took the letter.
    package let code: Int
    /// The number of the connection. Connections count from 1, in the order of their arrival.
    package let connection: Int
    package let time: Instant

    package var isAccepted: Bool { code == SMTPReply.done.code }

    /// The value of a header, with its folded lines joined.
    package func header(_ name: String) -> String? {
      let headerLines = lines.prefix { !$0.isEmpty }
      let label = "\(name.lowercased()):"
      guard let start = headerLines.firstIndex(where: { $0.lowercased().hasPrefix(label) }) else { return nil }
      let folded = headerLines[(start + 1)...].prefix { $0.utf8.first?.isBlank == true }
      return (headerLines[start].dropFirst(label.count) + folded.joined()).trimmed
    }

    /// The subject, decoded if it is all words of UTF-8 in base64.
    package var subject: String {
      let written = header("subject") ?? ""
      let words = written.split(whereSeparator: \.isWhitespace)
      let decoded = words.compactMap(Self.decode)
      return decoded.count == words.count ? Bytes(decoded.joined()).text : written
    }

    /// The body, decoded if it is in base64.
    package var text: String {
      let bodyLines = lines.drop { !$0.isEmpty }.dropFirst()
      let isEncoded = header("content-transfer-encoding")?.lowercased() == "base64"
      guard isEncoded, let decoded = Bytes(base64: bodyLines.joined()) else { return bodyLines.joined(separator: "\n") }
      return decoded.text.replacing("\r\n", with: "\n")
    }

    private static func decode(word: Substring) -> Bytes? {
      let opening = "=?utf-8?b?"
      let closing = "?="
      guard word.lowercased().hasPrefix(opening), word.hasSuffix(closing) else { return nil }
      return Bytes(base64: word.dropFirst(opening.count).dropLast(closing.count))
    }
  }
}

extension MockSMTP.Letter: JSONRepresentable {
  package var json: JSON {
    [
      "time": time.precise,
      "platform": "email",
      "to": recipients,
      "answer": isAccepted ? "accept" : String(code),
      "connection": connection,
      "from": sender,
      "subject": subject,
      "text": text,
    ]
  }
}
