import TocsinSupport

/// Undoes percent-encoding. Returns nil for a broken escape, an escaped zero byte or bytes that are not UTF-8.
package func percentDecoded(_ text: some StringProtocol, plusIsSpace: Bool = false) -> String? {
  guard let bytes = percentDecodedBytes(text, plusIsSpace: plusIsSpace), !bytes.contains(0) else { return nil }
  return String(validating: bytes, as: UTF8.self)
}

/// Undoes percent-encoding, for a value that need not be text. Returns nil for a broken escape.
package func percentDecodedBytes(_ text: some StringProtocol, plusIsSpace: Bool) -> Bytes? {
  var output = Bytes()
  var input = text.utf8.makeIterator()
  while let byte = input.next() {
    switch byte {
    case UInt8(ascii: "%"):
      guard let high = input.next()?.hexValue, let low = input.next()?.hexValue else { return nil }
      output.append((high << 4) | low)
    case UInt8(ascii: "+") where plusIsSpace:
      output.append(UInt8(ascii: " "))
    default:
      output.append(byte)
    }
  }
  return output
}

/// Escapes every byte but the unreserved characters of RFC 3986.
package func percentEncoded(_ text: String) -> String {
  percentEncoded(bytes: text.utf8)
}

package func percentEncoded(bytes: some Sequence<UInt8>) -> String {
  var output = Bytes()
  for byte in bytes {
    if byte.isLetter || byte.isDigit || "-._~".utf8.contains(byte) {
      output.append(byte)
    } else {
      output.append(UInt8(ascii: "%"))
      output += [byte].hex.uppercased().utf8
    }
  }
  return output.text
}

/// Writes names and values as `a=1&b=2`.
package func formEncoded(_ fields: [(String, String)]) -> String {
  let pairs = fields.map { name, value in "\(percentEncoded(name))=\(percentEncoded(value))" }
  return pairs.joined(separator: "&")
}
