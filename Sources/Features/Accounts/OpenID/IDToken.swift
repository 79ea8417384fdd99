import TocsinCryptography
import TocsinFormats
import TocsinSupport

/// An ID token that is taken apart, and not yet trusted.
struct IDToken: Sendable {
  /// Seconds by which the issuer's clock may be behind.
  private static let clockTolerance = 60.0
  /// Seconds since it was issued after which it is refused, whatever its expiry.
  private static let longestAge = 3600.0
  /// The first byte of a point that is given by both its coordinates (SEC 1).
  private static let uncompressedPoint: Bytes = [4]

  let claims: JSON
  private let header: JSON
  private let signedBytes: Bytes
  private let signature: Bytes

  init(_ text: String) throws(Problem) {
    let parts = text.split(separator: ".").compactMap { Bytes(base64: $0) }
    guard parts.count == 3, let header = try? JSON(parsing: parts[0]), let claims = try? JSON(parsing: parts[1]),
      let lastDot = text.lastIndex(of: ".")
    else { throw .badIDToken("is not a JWT") }
    self.header = header
    self.claims = claims
    signedBytes = text[..<lastDot].bytes
    signature = parts[2]
  }

  /// - Parameter keys: JSON Web Keys.
  func isSigned(byAnyOf keys: [JSON]) -> Bool {
    let keyID = header["kid"]
    return keys.contains { key in
      (keyID == nil || key["kid"] == keyID) && isSigned(by: key)
    }
  }

  private func isSigned(by key: JSON) -> Bool {
    func number(_ name: String) -> Bytes {
      key[name]?.string.flatMap { Bytes(base64: $0) } ?? []
    }
    switch header["alg"]?.string {
    case "RS256":
      return Key.rsa(modulus: number("n"), exponent: number("e"))?.verifyRS256(signature, of: signedBytes) == true
    case "ES256":
      let point = Self.uncompressedPoint + number("x") + number("y")
      return Key.p256(point: point)?.verifyES256(signature, of: signedBytes) == true
    default:
      return false
    }
  }

  /// Google also writes its issuer without the scheme.
  func isFrom(_ url: String) -> Bool {
    guard let issuer = claims["iss"]?.string else { return false }
    return url == issuer || url == "https://" + issuer
  }

  func isFor(anyOf audiences: [String]) -> Bool {
    let claim = claims["aud"] ?? .null
    let named = claim.array ?? [claim]
    return named.compactMap(\.string).contains(where: audiences.contains)
  }

  func isFresh(at now: Instant) -> Bool {
    let time = Double(now.seconds)
    let issuedAt = claims["iat"]?.double ?? 0
    let expiresAt = claims["exp"]?.double ?? 0
    return time < expiresAt + Self.clockTolerance && abs(time - issuedAt) < Self.longestAge
  }

  /// Apple writes the claim as a string.
  var isEmailVerified: Bool {
    let claim = claims["email_verified"]
    return claim?.bool ?? (claim?.string == "true")
  }
}

extension Problem {
  /// - Parameter complaint: It follows "The ID token".
  static func badIDToken(_ complaint: String) -> Problem {
    Problem(status: 401, code: "bad_id_token", "The ID token \(complaint).")
  }
}
