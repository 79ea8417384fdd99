import TocsinSupport

extension JSON: CustomStringConvertible {
  /// Most values fit in this many bytes, and so need one allocation.
  private static let usualSize = 256

  /// The shortest encoding: no spaces, and no escape that JSON does not demand. Providers count these bytes.
  package var bytes: Bytes {
    var output = Bytes()
    output.reserveCapacity(Self.usualSize)
    write(to: &output)
    return output
  }

  package var description: String { bytes.text }

  private func write(to output: inout Bytes) {
    switch self {
    case .null: output += "null".utf8
    case .bool(let value): output += (value ? "true" : "false").utf8
    case .int(let value): output += String(value).utf8
    case .double(let value): output += (value.isFinite ? value.description : "null").utf8
    case .string(let value): Self.write(value, to: &output)
    case .array(let values):
      output.append(UInt8(ascii: "["))
      for (index, value) in values.enumerated() {
        if index > 0 { output.append(UInt8(ascii: ",")) }
        value.write(to: &output)
      }
      output.append(UInt8(ascii: "]"))
    case .object(let members):
      output.append(UInt8(ascii: "{"))
      for (index, member) in members.enumerated() {
        if index > 0 { output.append(UInt8(ascii: ",")) }
        Self.write(member.name, to: &output)
        output.append(UInt8(ascii: ":"))
        member.value.write(to: &output)
      }
      output.append(UInt8(ascii: "}"))
    }
  }

  private static func write(_ text: String, to output: inout Bytes) {
    var text = text
    output.append(.quote)
    text.withUTF8 { bytes in
      if bytes.contains(where: needsEscape) {
        for byte in bytes { writeEscaped(byte, to: &output) }
      } else {
        output += bytes
      }
    }
    output.append(.quote)
  }

  private static func needsEscape(_ byte: UInt8) -> Bool { byte.isControl || byte == .quote || byte == .backslash }

  private static func writeEscaped(_ byte: UInt8, to output: inout Bytes) {
    switch byte {
    case .quote, .backslash:
      output.append(.backslash)
      output.append(byte)
    case .lineFeed: output += "\\n".utf8
    case .carriageReturn: output += "\\r".utf8
    case .tab: output += "\\t".utf8
    case _ where byte.isControl:
      output += "\\u00".utf8
      output.append((byte >> 4).hexDigit)
      output.append(byte.hexDigit)
    default: output.append(byte)
    }
  }
}
