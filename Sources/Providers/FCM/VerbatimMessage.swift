import TocsinFormats
import TocsinModel
import TocsinSupport

/// A message that its publisher has worded in FCM's own terms.
struct VerbatimMessage: FCMMessage {
  private let stored: Bytes
  /// The same for a push that must not displace an emergency on an offline phone.
  private let neverStored: Bytes

  init(_ push: VerbatimPush, data: JSON) {
    var message = push.members
    message["data"] = data
    stored = Self.members(of: message)
    message[path: "android", "ttl"] = "0s".json
    let otherHeaders = message[path: "apns", "headers"]?.members?.filter { $0.name.lowercased() != "apns-expiration" }
    message[path: "apns", "headers"] = .object((otherHeaders ?? []) + [JSON.Member("apns-expiration", "0".json)])
    neverStored = Self.members(of: message)
  }

  func members(postscript: ArraySlice<UInt8>?, yields: Bool, now: Instant) -> Bytes {
    yields ? neverStored : stored
  }

  private static func members(of message: JSON) -> Bytes {
    message.bytes.dropFirst().dropLast() + ",".utf8
  }
}
