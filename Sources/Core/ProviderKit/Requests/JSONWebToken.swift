import TocsinFormats
import TocsinSupport

/// A signed JWT. The header's null members are left out.
package func jsonWebToken(header: JSON, claims: JSON, signedBy sign: (Bytes) throws -> Bytes) throws -> String {
  let signedPart = "\(header.compacted.bytes.base64URL).\(claims.bytes.base64URL)"
  let signature = try sign(signedPart.bytes)
  return "\(signedPart).\(signature.base64URL)"
}
