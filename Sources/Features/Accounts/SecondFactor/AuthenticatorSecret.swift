import Glibc
import TocsinCOATH
import TocsinCryptography
import TocsinNetworking
import TocsinSupport

/// What Tocsin shares with an authenticator app. Both work out the same code from it every 30 s (RFC 6238).
struct AuthenticatorSecret: Sendable {
  /// The number of periods since 1970.
  typealias Step = Int64

  static let digits = 6
  private static let secondsInStep: Int64 = 30
  /// Bytes, as RFC 4226 advises.
  private static let size = 20
  /// Reading this sets the library up, once.
  private static let libraryState = oath_init()

  var bytes = Bytes.random(size)

  /// The step that a code belongs to, if that is this one or one on either side of it.
  func step(of code: String, at now: Instant) throws -> Step? {
    let current = now.seconds / Self.secondsInStep
    return try [current, current - 1, current + 1].first { try secretsMatch(self.code(at: $0).bytes, code.bytes) }
  }

  func code(at step: Step) throws -> String {
    try Self.check(Self.libraryState)
    var code = [CChar](repeating: 0, count: Self.digits + 1)
    let time = time_t(step * Self.secondsInStep)
    try Self.check(
      oath_totp_generate(characters, bytes.count, time, UInt32(Self.secondsInStep), 0, UInt32(Self.digits), &code))
    return code.prefix(Self.digits).map(UInt8.init(bitPattern:)).text
  }

  /// The secret as someone types it into an app.
  func base32() throws -> String {
    var text: UnsafeMutablePointer<CChar>?
    defer { free(text) }
    try Self.check(oath_base32_encode(characters, bytes.count, &text, nil))
    return text.map { String(cString: $0) } ?? ""
  }

  /// The `otpauth://` address that an app reads from a QR code.
  func address(issuer: String, account: String) throws -> String {
    // Apps take the first colon for the end of the issuer.
    let plainIssuer = issuer.replacing(":", with: " ")
    let label = percentEncoded(plainIssuer) + ":" + percentEncoded(account)
    return "otpauth://totp/\(label)?" + formEncoded([("secret", try base32()), ("issuer", plainIssuer)])
  }

  private var characters: [CChar] { bytes.map(CChar.init(truncatingIfNeeded:)) }

  private static func check(_ result: Int32) throws {
    guard result != OATH_OK.rawValue else { return }
    throw Problem(status: 500, code: "internal_error", "liboath fails: \(String(cString: oath_strerror(result)))")
  }
}
