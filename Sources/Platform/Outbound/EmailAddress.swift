import TocsinFormats
import TocsinSupport

/// The longest address that SMTP can carry (RFC 5321).
private let addressLimit = 254

/// Reads an address that is safe in a header and in an SMTP command, and returns it in lower case.
package func emailAddress(_ field: Field) throws(Problem) -> String {
  let address = try field.string(limit: addressLimit).trimmed.lowercased()
  guard hasMailboxAndDomain(address), address.utf8.allSatisfy(isSafeInAddress) else {
    throw field.refusal("must be an email address.")
  }
  return address
}

private func hasMailboxAndDomain(_ address: String) -> Bool {
  guard let parts = address.cut(at: "@") else { return false }
  let mailbox = parts.before
  let domain = parts.after
  let hasInnerDot = domain.dropFirst().dropLast().contains(".")
  return !mailbox.isEmpty && hasInnerDot && !domain.contains("@")
}

private func isSafeInAddress(_ byte: UInt8) -> Bool {
  let delete: UInt8 = 0x7F
  guard byte > UInt8(ascii: " "), byte != delete else { return false }
  return !"<>(),;:\\\"[]".utf8.contains(byte)
}
