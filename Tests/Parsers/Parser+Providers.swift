import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinOutbound
import TocsinSupport
import TocsinWebPush

@testable import TocsinAPNs
@testable import TocsinCryptography
@testable import TocsinFCM

/// What providers answer, and the addresses at which they reach someone.
extension Parser {
  static let verdictsSeeds = [
    #"{"reason": "Unregistered", "timestamp": 1700000000000}"#,
    #"{"error": {"status": "INVALID_ARGUMENT", "message": "a", "details": [{"errorCode": "A", "fieldViolations": [{"field": "message.token"}]}]}}"#,
  ]

  /// No body makes a refusal count as accepted.
  static func checkVerdicts(_ bytes: Bytes) -> Bool {
    [400, 403, 410, 429, 503].allSatisfy { status in
      APNsAnswer(status: status, body: bytes) != .verdict(.accepted)
        && FCMAnswer(status: status, body: bytes) != .verdict(.accepted)
    }
  }

  static let addressesSeeds = [
    "<" + String(repeating: "0123abcd ", count: 8) + ">", "fid:dQw4-APA91b_0123456789", "https://u:p@[::1]:8/a/%20",
    #"{"endpoint": "https://fcm.googleapis.com/a", "keys": {"p256dh": "BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4", "auth": "BTBZMqHH6r4Tts7J_aSIgg"}}"#,
    "10.8.0.0/16", "[fe80::1]:443", "a.b+c@example.org", "-----BEGIN A-----\\nAA==\\n-----END A-----",
  ]

  /// A token that was read comes back from its written form.
  static func checkAddresses(_ bytes: Bytes) -> Bool {
    let text = bytes.text
    _ = (Endpoint(text), IPNetwork(text), SocketAddress(text), tidyPEM(bytes), Language.tag(text))
    _ = try? emailAddress(Field(text.json))
    var router = Router<Bool>()
    router.add("GET", "/a/{b}", true)
    _ = router.match("GET", text)

    var channel = Channel(app: "a", platform: .webpush)
    channel.allowedHosts = ["fcm.googleapis.com"]
    return [APNsProvider.addressFormat, FCMProvider.addressFormat, WebPushProvider.addressFormat].allSatisfy { format in
      guard let address = try? format.read(Field(text.json), for: channel) else { return true }
      return (try? format.read(Field(format.text(of: address).json), for: channel)) == address
    }
  }
}
