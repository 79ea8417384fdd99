import TocsinCryptography
import TocsinFormats
import TocsinSupport

extension MockTwilio {
  /// A form that the mock has posted to the sender's server, and what came of it.
  package struct Callback: Sendable, JSONRepresentable {
    package let url: String
    package let form: [String: String]
    /// Nil if no answer came.
    package var status: Int?
    /// The body of the answer, or the reason why none came.
    package var answer = ""

    package var isAccepted: Bool { status.map((200..<300).contains) ?? false }

    package var json: JSON { ["url": url, "form": form, "status": status, "answer": answer] }
  }

  /// The value of `X-Twilio-Signature` for a form that is posted to `url`.
  package static func signature(url: String, form: [String: String], token: String = authToken) -> String {
    var signed = url
    for field in form.sorted(by: { $0.key < $1.key }) {
      signed += field.key + field.value
    }
    return hmacSHA1(key: token.bytes, signed.bytes).base64
  }
}
