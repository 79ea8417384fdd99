import TocsinSupport

/// Mends the faults that feeds commonly have, so that a strict parser can read them.
enum XMLRepair {
  /// The encoding must be declared within this many bytes of the start.
  private static let declarationLimit = 200
  /// This many bytes after a `<` are enough to hold a tag's prefix and name.
  private static let tagNameLimit = 64

  /// The document in UTF-8, without control characters, and with each stray ampersand escaped.
  static func tidied(_ bytes: Bytes) throws(Problem) -> Bytes {
    let decoded = try fromDeclaredEncoding(bytes).orElse(try TextDecoder.decode(bytes))
    let text = decoded.drop(while: \.isBlank)
    var output = Bytes()
    output.reserveCapacity(text.count)
    var isInCDATA = false
    for index in text.indices {
      let byte = text[index]
      guard Unicode.Scalar(byte).isAllowedInXML else { continue }
      output.append(byte)
      switch byte {
      case UInt8(ascii: "<") where text[index...].starts(with: "<![CDATA[".utf8):
        isInCDATA = true
      case UInt8(ascii: "]") where text[index...].starts(with: "]]>".utf8):
        isInCDATA = false
      case UInt8(ascii: "&") where !isInCDATA:
        let reference = CharacterReference(startOf: text[index...], names: CharacterReference.xmlNames)
        if reference == nil { output += "amp;".utf8 }
      default:
        break
      }
    }
    return output
  }

  /// Cuts out up to `limit` elements of one name. Each runs from a start tag to the last end tag before the next.
  static func pieces(named name: String, in text: Bytes, limit: Int) -> [ArraySlice<UInt8>] {
    var ranges: [Range<Int>] = []
    for index in text.indices where text[index] == UInt8(ascii: "<") {
      let opening = text[(index + 1)...].prefix(tagNameLimit)
      let tag = opening.prefix { !$0.isBlank && $0 != UInt8(ascii: ">") }
      let nameWithoutPrefix = tag.split(whereSeparator: "/:".utf8.contains).last
      guard let nameWithoutPrefix, nameWithoutPrefix.elementsEqual(name.utf8) else { continue }
      let end = min(text.count, tag.endIndex + 1)
      let isEndTag = tag.first == UInt8(ascii: "/")
      if !isEndTag {
        if ranges.count == limit { break }
        ranges.append(index..<end)
      } else if let started = ranges.popLast() {
        ranges.append(started.lowerBound..<end)
      }
    }
    return ranges.map { text[$0] }
  }

  /// Converts from a declared encoding that `TextDecoder` cannot tell by itself, unless the bytes are UTF-8 after all.
  private static func fromDeclaredEncoding(_ bytes: Bytes) -> Bytes? {
    guard let encoding = declaredEncoding(of: bytes) else { return nil }
    let isKnownToTextDecoder = encoding.hasPrefix("utf") || encoding == "iso-8859-1"
    guard !isKnownToTextDecoder, String(validating: bytes, as: UTF8.self) == nil else { return nil }
    guard let transcoder = Transcoder(from: encoding) else { return nil }
    var input = bytes[...]
    var output = Bytes()
    guard transcoder.convert(&input, into: &output) == .finished else { return nil }
    return output
  }

  private static func declaredEncoding(of bytes: Bytes) -> String? {
    let declaration = bytes.prefix(declarationLimit).prefix { $0 != UInt8(ascii: ">") }
    let match = declaration.text.lowercased().firstMatch(of: /encoding\s*=\s*["'](?<name>[a-z0-9_-]+)/)
    return match.map { String($0.name) }
  }
}
