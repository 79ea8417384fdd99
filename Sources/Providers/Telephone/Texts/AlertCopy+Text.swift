import TocsinModel
import TocsinStore
import TocsinSupport
import TocsinTelephony
import TocsinWording

extension AlertCopy {
  /// Carriers and Twilio take no longer text.
  private static let segmentLimit = 10
  /// Bytes by which a text that is too long is cut at a time.
  private static let cuttingStep = 40

  /// The title and the body, and then how to answer. A text that is too long is cut, and links to the whole.
  func shortMessage(canReply: Bool) -> SegmentedText {
    let words = [text.title, text.body, isAboutPerson ? url : nil].compactMap { $0 }.joined(separator: "\n")
    let invitation = invitation(canReply: canReply)
    let whole = SegmentedText([words, invitation].compactMap { $0 }.joined(separator: "\n"))
    guard whole.segments.count > Self.segmentLimit else { return whole }

    let ending = "...\n" + (canReply ? [answerURL, invitation].compactMap { $0 }.joined(separator: "\n") : answerURL)
    var size = whole.segments.prefix(Self.segmentLimit).joined().utf8.count
    while true {
      // The ellipsis of `cut` is not in the GSM alphabet, and would double the cost.
      let shortened = SegmentedText(words.cut(to: size).dropLast() + ending)
      guard shortened.segments.count > Self.segmentLimit, size > Self.cuttingStep else { return shortened }
      size -= Self.cuttingStep
    }
  }

  private func invitation(canReply: Bool) -> String? {
    guard let request else { return nil }
    let key = request == .checkIn ? "check_in" : "acknowledge"
    return TelephoneProvider.phrases.fill(
      "text.\(key).\(canReply ? "reply" : "link")", in: language, ["link": answerURL])
  }
}
