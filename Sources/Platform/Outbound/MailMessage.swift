import TocsinNetworking
import TocsinSupport

/// An email of plain text. Its subject and text are encoded, so that neither can end a header or the message.
struct MailMessage {
  /// This many scalars take at most 44 bytes, which keeps an encoded word within the 75 characters of RFC 2047.
  private static let scalarsPerWord = 11
  /// This many bytes make a line of 76 characters in base64, the longest that MIME allows.
  private static let bytesPerLine = 57

  let sender: String
  let recipient: String
  let subject: String
  let text: String
  let id: String
  let date: Instant

  var bytes: Bytes {
    var message = ""
    for line in headerLines { message += "\(line)\r\n" }
    message += "\r\n"
    for line in bodyLines { message += "\(line)\r\n" }
    return message.bytes
  }

  private var headerLines: [String] {
    let senderDomain = sender.cut(at: "@")?.after ?? ""
    return [
      "From: \(sender)",
      "To: \(recipient)",
      "Subject: \(encodedSubject)",
      "Date: \(httpDate(date))",
      "Message-ID: <\(id)@\(senderDomain)>",
      "Auto-Submitted: auto-generated",
      "MIME-Version: 1.0",
      "Content-Type: text/plain; charset=utf-8",
      "Content-Transfer-Encoding: base64",
    ]
  }

  /// The subject as encoded words, each on a line of its own.
  private var encodedSubject: String {
    let pieces = Array(subject.unicodeScalars).chunks(of: Self.scalarsPerWord)
    let words = pieces.map { scalars in
      let piece = String(String.UnicodeScalarView(scalars))
      return "=?UTF-8?B?\(piece.bytes.base64)?="
    }
    return words.joined(separator: "\r\n ")
  }

  private var bodyLines: [String] {
    let body = text.replacing("\n", with: "\r\n").bytes
    return body.chunks(of: Self.bytesPerLine).map(\.base64)
  }
}
