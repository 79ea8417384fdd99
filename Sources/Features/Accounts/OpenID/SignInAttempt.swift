import TocsinCryptography
import TocsinSupport

/// One browser's way to a provider and back. Its state, nonce and PKCE verifier all follow from one secret, which only
/// the browser keeps.
struct SignInAttempt: Sendable {
  var secret = Bytes.random(24).hex

  var state: String { derived("state") }
  var nonce: String { derived("nonce") }
  var verifier: String { derived("verifier") }
  var challenge: String { sha256(verifier.bytes).base64URL }

  private func derived(_ use: String) -> String {
    sha256("\(use) \(secret)".bytes).base64URL
  }
}
