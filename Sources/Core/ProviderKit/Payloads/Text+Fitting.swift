import TocsinFormats
import TocsinModel
import TocsinSupport

extension Text {
  /// The bytes of JSON, about one line, that the body keeps while there is a title to shorten.
  private static let protectedBodySize = 160

  /// Encodes as much of the text as fits into `limit` bytes, cut between graphemes. The body gives way first,
  /// and the title last.
  func fitted(into limit: Int, encode: (Text) -> Bytes) -> Bytes {
    let whole = encode(self)
    guard whole.count > limit else { return whole }
    func shortened(_ part: WritableKeyPath<Text, String?>, of text: Text) -> String? {
      guard let words = text[keyPath: part] else { return nil }
      return Self.longestStart(of: words) { start in
        var trial = text
        trial[keyPath: part] = start
        return encode(trial).count <= limit
      }
    }
    var text = self
    text.body = Self.longestStart(of: body) { $0.json.bytes.count <= Self.protectedBodySize }
    text.subtitle = shortened(\.subtitle, of: text)
    text.title = shortened(\.title, of: text)
    text.body = Self.longestStart(of: body) { start in
      encode(Text(title: text.title, subtitle: text.subtitle, body: start)).count <= limit
    }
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
