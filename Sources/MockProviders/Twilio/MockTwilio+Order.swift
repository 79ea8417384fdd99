import TocsinFormats
import TocsinSupport

extension MockTwilio {
  /// A request to send one text or to make one call.
  package struct Order: Sendable {
    package enum Kind: String, Sendable {
      case text = "sms"
      case call = "voice"
    }

    package let kind: Kind
    package let sid: String
    /// Of a field that is given twice, the form has the last value.
    package let form: [String: String]
    package let time: Instant
    /// Nil if the order was accepted.
    package var refusal: Refusal?

    init(_ kind: Kind, form: [String: String], time: Instant) {
      self.kind = kind
      self.form = form
      self.time = time
      sid = MockTwilio.newSID(prefix: kind == .text ? "SM" : "CA")
    }

    package var to: String { form["To"] ?? "" }
    package var from: String { form["From"] ?? "" }

    /// The body of a text, or what a call says.
    package var words: String {
      switch kind {
      case .text: form["Body"] ?? ""
      case .call: script?.speech ?? ""
      }
    }

    /// How many segments a text is billed as. Nil for a call.
    package var segments: Int? { kind == .text ? TextSegments.count(in: words) : nil }

    var script: CallScript? { form["Twiml"].flatMap(CallScript.init) }
  }
}

extension MockTwilio.Order: JSONRepresentable {
  package var json: JSON {
    let answer = refusal.map { String($0.rawValue) } ?? "accept"
    let members: JSON = [
      "time": time.precise,
      "platform": kind.rawValue,
      "to": to,
      "answer": answer,
      "sid": sid,
      "words": words,
      "segments": segments,
      "form": form,
    ]
    return members.compacted
  }
}
