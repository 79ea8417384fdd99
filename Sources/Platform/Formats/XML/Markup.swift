import TocsinSupport

/// Text into and out of XML and HTML.
package enum Markup {
  static let xmlNames: [String: Unicode.Scalar] = ["amp": "&", "lt": "<", "gt": ">", "quot": "\"", "apos": "'"]

  private static let htmlNames: [String: Unicode.Scalar] = {
    let latin1 = """
      Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml ETH Ntilde \
      Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde \
      auml aring aelig ccedil egrave eacute ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml \
      divide oslash ugrave uacute ucirc uuml yacute thorn yuml
      """
    var names = xmlNames.merging([
      "nbsp": " ", "deg": "°", "ndash": "–", "mdash": "—", "hellip": "…", "lsquo": "‘", "rsquo": "’", "ldquo": "“",
      "rdquo": "”", "laquo": "«", "raquo": "»", "euro": "€", "iexcl": "¡", "iquest": "¿",
    ]) { $1 }
    for (index, name) in latin1.split(separator: " ").enumerated() {
      names[String(name)] = Unicode.Scalar(UInt8(192 + index))
    }
    return names
  }()

  /// Safe between tags and inside quotes. Characters that XML cannot hold are left out.
  package static func escaped(_ text: String) -> String {
    var output = ""
    for scalar in text.unicodeScalars where isAllowed(scalar) {
      if "&<>\"'".unicodeScalars.contains(scalar) {
        output += "&#\(scalar.value);"
      } else {
        output.unicodeScalars.append(scalar)
      }
    }
    return output
  }

  private static func isAllowed(_ scalar: Unicode.Scalar) -> Bool {
    scalar.value >= 32 ? scalar.value | 1 != 0xFFFF : [9, 10, 13].contains(scalar.value)
  }

  /// The character that `bytes` start by naming, and the length of its name.
  static func reference(at bytes: ArraySlice<UInt8>, named names: [String: Unicode.Scalar]) -> (Unicode.Scalar, Int)? {
    guard let end = bytes.prefix(12).firstIndex(of: UInt8(ascii: ";")) else { return nil }
    let name = bytes[..<end].dropFirst().text
    let number =
      name.hasPrefix("#x") ? UInt32(name.dropFirst(2), radix: 16) : name.hasPrefix("#") ? UInt32(name.dropFirst()) : nil
    guard let scalar = number.flatMap(Unicode.Scalar.init) ?? names[name], isAllowed(scalar) else { return nil }
    return (scalar, end + 1 - bytes.startIndex)
  }

  /// Without tags, entities and hard line wraps, and cut to `limit` bytes. Paragraphs and list items keep their lines.
  package static func plain(_ html: String, limit: Int) -> String {
    var (output, rest) = (Bytes(), html.utf8.prefix(limit * 8).filter { $0 != 13 }[...])
    while let byte = rest.first {
      let name = rest.dropFirst().prefix(12).drop { $0 == 47 }.prefix(while: \.isLetter)
      if byte == UInt8(ascii: "<"), !name.isEmpty, let end = rest.prefix(2000).firstIndex(of: UInt8(ascii: ">")) {
        if ["br", "p", "li", "div", "tr"].contains(name.text.lowercased()) { output += [10, 10] }
        rest = rest[(end + 1)...]
      } else if byte == UInt8(ascii: "&"), let (scalar, length) = reference(at: rest, named: htmlNames) {
        output += scalar.utf8
        rest.removeFirst(length)
      } else {
        output.append(rest.removeFirst())
      }
    }
    var paragraphs: [[String]] = [[]]
    for line in output.split(separator: 10, omittingEmptySubsequences: false) {
      let words = line.split(whereSeparator: \.isBlank).map(\.text)
      if words.isEmpty || ["*", "-"].contains(words[0]) { paragraphs.append([]) }
      paragraphs[paragraphs.count - 1] += words
    }
    return paragraphs.filter { !$0.isEmpty }.map { $0.joined(separator: " ") }.joined(separator: "\n").cut(to: limit)
  }
}
