import TocsinFormats
import TocsinSupport

/// A JSON Web Token, taken apart. Its signature has not been verified.
struct ReceivedJWT {
  let header: JSON
  let claims: JSON
  let signature: Bytes
  /// The bytes that the signature is of.
  let signedBytes: Bytes

  init?(_ token: some StringProtocol) {
    let parts = token.split(separator: ".")
    guard parts.count == 3,
      let header = Self.decode(parts[0]),
      let claims = Self.decode(parts[1]),
      let signature = Bytes(base64: parts[2])
    else { return nil }
    self.header = header
    self.claims = claims
    self.signature = signature
    signedBytes = "\(parts[0]).\(parts[1])".bytes
  }

  private static func decode(_ part: some StringProtocol) -> JSON? {
    guard let bytes = Bytes(base64: part) else { return nil }
    return try? JSON(parsing: bytes)
  }

  var algorithm: String? { header["alg"]?.string }
}
