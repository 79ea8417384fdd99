import TocsinFormats
import TocsinSupport

/// What the mock needs of a call's TwiML.
struct CallScript {
  /// The text of every `Say`, in order.
  let speech: String
  /// Where the first `Gather` posts the keys that are pressed.
  let action: String?

  init?(_ twiml: String) {
    guard !Self.hasStrayAmpersand(twiml) else { return nil }
    guard let root = try? XMLReader.read(twiml.bytes), root.name == "Response" else { return nil }
    let sayings = root.find { $0.name == "Say" }
    speech = sayings.map(\.text).joined(separator: " ")
    action = root.all("Gather").first?.attributes["action"]
  }

  /// `XMLReader` mends this fault, and Twilio does not.
  private static func hasStrayAmpersand(_ twiml: String) -> Bool {
    let references = ["amp;", "lt;", "gt;", "quot;", "apos;", "#"]
    let followers = twiml.utf8.split(separator: UInt8(ascii: "&"), omittingEmptySubsequences: false).dropFirst()
    return followers.contains { follower in !references.contains { follower.starts(with: $0.utf8) } }
  }
}
