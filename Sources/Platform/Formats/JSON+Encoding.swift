import TocsinSupport

extension JSON: CustomStringConvertible {
  /// The shortest encoding: no spaces, and no escape that JSON does not demand. Providers count these bytes.
  package var bytes: Bytes {
    var output = Bytes()
    output.reserveCapacity(256)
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
    output.append(34)
    text.withUTF8 { bytes in
      guard bytes.contains(where: { $0 < 32 || $0 == 34 || $0 == 92 }) else {
        output += bytes
        return
      }
      for byte in bytes {
        switch byte {
        case 34, 92: output += [92, byte]
        case 10: output += "\\n".utf8
        case 13: output += "\\r".utf8
        case 9: output += "\\t".utf8
        case ..<32: output += "\\u00".bytes + [(byte >> 4).hexDigit, byte.hexDigit]
        default: output.append(byte)
        }
      }
    }
    output.append(34)
  }
}
