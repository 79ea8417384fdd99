import TocsinSupport

/// Writes the few ASN.1 values of which a public key is made.
enum DER {
  private enum Tag: UInt8 {
    case integer = 0x02
    case bitString = 0x03
    case null = 0x05
    case objectIdentifier = 0x06
    case sequence = 0x30
  }

  /// This bit marks an integer as negative, and a length as one that takes further bytes.
  private static let highBit: UInt8 = 0x80

  static let null = encode(.null, [])

  static func sequence(_ elements: Bytes...) -> Bytes { encode(.sequence, Bytes(elements.joined())) }

  static func objectIdentifier(_ encoded: Bytes) -> Bytes { encode(.objectIdentifier, encoded) }

  static func bitString(_ bytes: Bytes) -> Bytes {
    let unusedBits: Bytes = [0]
    return encode(.bitString, unusedBits + bytes)
  }

  static func unsignedInteger(_ bigEndian: Bytes) -> Bytes {
    var digits = Bytes(bigEndian.drop { $0 == 0 })
    if digits.isEmpty || digits[0] >= highBit { digits.insert(0, at: 0) }
    return encode(.integer, digits)
  }

  private static func encode(_ tag: Tag, _ contents: Bytes) -> Bytes {
    var encoded = [tag.rawValue]
    if contents.count < Int(highBit) {
      encoded.append(UInt8(contents.count))
    } else {
      let length = contents.count.bigEndianBytes.drop { $0 == 0 }
      encoded.append(highBit | UInt8(length.count))
      encoded += length
    }
    return encoded + contents
  }
}
