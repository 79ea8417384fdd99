extension UInt8 {
  static var tab: UInt8 { UInt8(ascii: "\t") }
  static var lineFeed: UInt8 { UInt8(ascii: "\n") }
  static var carriageReturn: UInt8 { UInt8(ascii: "\r") }
  static var space: UInt8 { UInt8(ascii: " ") }
  static var quote: UInt8 { UInt8(ascii: "\"") }
  static var apostrophe: UInt8 { UInt8(ascii: "'") }
  static var backslash: UInt8 { UInt8(ascii: "\\") }

  var isASCII: Bool { self < 0x80 }

  /// Whether this is one of the control characters that come before the space, such as a tab or a line feed.
  var isControl: Bool { self < .space }

  /// Whether this is an ASCII character that leaves a mark, as a space and the control characters do not.
  package var isVisible: Bool { (UInt8(ascii: "!")...UInt8(ascii: "~")).contains(self) }

  var isLineBreak: Bool { self == .lineFeed || self == .carriageReturn }
}
