import TocsinCryptography
import TocsinSupport

/// One push to one browser, on its way through encryption to a stream.
struct BrowserPush: Sendable {
  let ticket: UInt64
  let subscription: Subscription
  let message: WebPushMessage
  let plaintext: Bytes
  /// Nil before encryption, and if that has failed.
  var ciphertext: Bytes?
  /// The real uptime at which the transport took the push.
  let takenAt = SystemClock().uptime

  /// Each push gets a key pair of its own, which takes too long for the delivery loop.
  func encrypted() -> BrowserPush {
    var push = self
    if let sender = try? Agreement() {
      push.ciphertext = WebPushCipher.seal(plaintext, for: subscription.key, auth: subscription.auth, from: sender)
    }
    return push
  }
}
