import TocsinSupport

/// A character that markup writes by its name or number, such as `&amp;` or `&#xE9;`.
struct CharacterReference {
  /// The semicolon must come within this many bytes of the ampersand.
  private static let lengthLimit = 12

  static let xmlNames: [String: Unicode.Scalar] = ["amp": "&", "lt": "<", "gt": ">", "quot": "\"", "apos": "'"]

  /// The names of HTML that feeds use.
  static let htmlNames: [String: Unicode.Scalar] = {
    let punctuation: [String: Unicode.Scalar] = [
      "nbsp": " ", "deg": "°", "ndash": "–", "mdash": "—", "hellip": "…", "lsquo": "‘", "rsquo": "’", "ldquo": "“",
      "rdquo": "”", "laquo": "«", "raquo": "»", "euro": "€", "iexcl": "¡", "iquest": "¿",
    ]
    // These names are in the order of their characters, which are the last 64 of Latin-1.
    let latin1Codes: ClosedRange<UInt8> = 0xC0...0xFF
    let latin1Names = """
      Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml ETH Ntilde \
      Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde \
      auml aring aelig ccedil egrave eacute ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml \
      divide oslash ugrave uacute ucirc uuml yacute thorn yuml
      """
    var names = xmlNames.merging(punctuation) { _, new in new }
    for (name, code) in zip(latin1Names.split(separator: " "), latin1Codes) {
      names[String(name)] = Unicode.Scalar(code)
    }
    return names
  }()

  let character: Unicode.Scalar
  /// The bytes from the ampersand to the semicolon, with both of them.
  let length: Int

  /// Reads the reference with which `bytes` start. It fails for an unknown name, and a character that XML cannot hold.
  init?(startOf bytes: ArraySlice<UInt8>, names: [String: Unicode.Scalar]) {
    guard let semicolon = bytes.prefix(Self.lengthLimit).firstIndex(of: UInt8(ascii: ";")) else { return nil }
    let name = bytes[..<semicolon].dropFirst().text
    let numbered = Self.number(in: name).flatMap { Unicode.Scalar($0) }
    guard let character = numbered ?? names[name], character.isAllowedInXML else { return nil }
    self.character = character
    length = semicolon + 1 - bytes.startIndex
  }

  private static func number(in name: String) -> UInt32? {
    if name.hasPrefix("#x") { return UInt32(name.dropFirst(2), radix: 16) }
    if name.hasPrefix("#") { return UInt32(name.dropFirst()) }
    return nil
  }
}

extension Unicode.Scalar {
  var isAllowedInXML: Bool {
    switch self {
    case "\t", "\n", "\r": true
    case "\u{FFFE}", "\u{FFFF}": false
    default: self >= " "
    }
  }
}
