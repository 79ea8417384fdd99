import TocsinSupport

/// Text into and out of XML and HTML.
package enum Markup {
  /// Tags can be most of a page, so this many bytes of HTML are read for each byte of text that is wanted.
  private static let htmlBytesPerTextByte = 8
  /// A `<` with no `>` within this many bytes is text.
  private static let tagLengthLimit = 2000
  /// This many bytes after a `<` are enough to tell the tag's name.
  private static let tagNameLimit = 12
  private static let paragraphTags = ["br", "p", "li", "div", "tr"]
  private static let bullets = ["*", "-"]

  /// Makes text safe between tags and inside quotes. Characters that XML cannot hold are left out.
  package static func escaped(_ text: String) -> String {
    var output = ""
    for scalar in text.unicodeScalars where scalar.isAllowedInXML {
      switch scalar {
      case "&", "<", ">", "\"", "'": output += "&#\(scalar.value);"
      default: output.unicodeScalars.append(scalar)
      }
    }
    return output
  }

  /// The text without tags, entities and hard line wraps, cut to `limit` bytes. Paragraphs and list items keep their
  /// lines.
  package static func plain(_ html: String, limit: Int) -> String {
    let source = html.utf8.prefix(limit * htmlBytesPerTextByte).filter { $0 != .carriageReturn }
    let text = withoutMarkup(source)
    return paragraphs(in: text).joined(separator: "\n").cut(to: limit)
  }

  /// A tag that starts or ends a paragraph leaves an empty line.
  private static func withoutMarkup(_ html: Bytes) -> Bytes {
    var output = Bytes()
    var rest = html[...]
    while let byte = rest.first {
      if byte == UInt8(ascii: "<"), let name = removeTag(from: &rest) {
        if paragraphTags.contains(name) { output += "\n\n".utf8 }
      } else if byte == UInt8(ascii: "&"),
        let reference = CharacterReference(startOf: rest, names: CharacterReference.htmlNames)
      {
        output += reference.character.utf8
        rest.removeFirst(reference.length)
      } else {
        output.append(rest.removeFirst())
      }
    }
    return output
  }

  /// Removes the tag with which `html` starts and returns its name in lower case, or returns nil if it is no tag.
  private static func removeTag(from html: inout ArraySlice<UInt8>) -> String? {
    let opening = html.dropFirst().prefix(tagNameLimit)
    let name = opening.drop { $0 == UInt8(ascii: "/") }.prefix(while: \.isLetter)
    guard !name.isEmpty, let end = html.prefix(tagLengthLimit).firstIndex(of: UInt8(ascii: ">")) else { return nil }
    // In "visibility <one mile, gusts >60", the words between the signs are no attributes.
    let inside = html[html.startIndex + 1..<end].split { $0.isBlank || $0 == .lineFeed || $0 == UInt8(ascii: "/") }
    guard inside.count == 1 || inside.joined().contains(UInt8(ascii: "=")) else { return nil }
    html = html[(end + 1)...]
    return name.text.lowercased()
  }

  /// Joins lines, except that an empty line or a bullet starts a new paragraph.
  private static func paragraphs(in text: Bytes) -> [String] {
    var paragraphs: [String] = []
    var currentWords: [String] = []
    func endParagraph() {
      if !currentWords.isEmpty { paragraphs.append(currentWords.joined(separator: " ")) }
      currentWords = []
    }
    for line in text.split(separator: .lineFeed, omittingEmptySubsequences: false) {
      let words = line.split(whereSeparator: \.isBlank).map(\.text)
      if words.isEmpty || bullets.contains(words[0]) { endParagraph() }
      currentWords += words
    }
    endParagraph()
    return paragraphs
  }
}
