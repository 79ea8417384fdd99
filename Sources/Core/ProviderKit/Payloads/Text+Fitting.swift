import TocsinFormats
import TocsinModel
import TocsinSupport

extension Text {
  /// The bytes of JSON, about one line, that the body keeps while there is a title to shorten.
  private static let protectedBodySize = 160

  /// Encodes as much of the text as fits into `limit` bytes, cut between graphemes. The body gives way first.
  func fitted(into limit: Int, encode: (Text) -> Bytes) -> Bytes {
    let whole = encode(self)
    guard whole.count > limit else { return whole }
    var text = self
    if let title {
      let opening = Self.longestStart(of: body) { $0.json.bytes.count <= Self.protectedBodySize }
      text.title = Self.longestStart(of: title) { encode(Text(title: $0, body: opening)).count <= limit }
    }
    text.body = Self.longestStart(of: body) { encode(Text(title: text.title, body: $0)).count <= limit }
    return encode(text)
  }

  /// The text itself if it fits, or else its longest start that fits with an ellipsis.
  private static func longestStart(of text: String, that fits: (String) -> Bool) -> String {
    if fits(text) { return text }
    let graphemes = Array(text)
    func shortened(to count: Int) -> String { String(graphemes[..<count]) + "…" }

    var kept = 0
    var tooMany = graphemes.count
    while tooMany - kept > 1 {
      let middle = (kept + tooMany) / 2
      if fits(shortened(to: middle)) {
        kept = middle
      } else {
        tooMany = middle
      }
    }
    return shortened(to: kept)
  }
}
