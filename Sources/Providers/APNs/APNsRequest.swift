import TocsinNetworking
import TocsinSupport

/// Builds the headers of one push after another in the same memory.
final class APNsRequest {
  private static let pathPrefix = "/3/device/".bytes
  /// The length of `pathPrefix`, as a constant that costs a push nothing.
  private static let tokenOffset = 10

  let headers = HeaderList()
  private let post = "POST".bytes
  private let https = "https".bytes
  /// The expiration of a push that Apple must not store.
  private let neverStored = "0".bytes
  private let authority: Bytes
  private let topic: Bytes
  @exclusivity(unchecked) private var path = APNsRequest.pathPrefix
  @exclusivity(unchecked) private var pushID = "00000000-0000-0000-0000-000000000000".bytes

  init(_ credentials: APNsCredentials) {
    authority = credentials.destination.endpoint.authority.bytes
    topic = credentials.topic.bytes
  }

  /// - Parameter authorization: Empty on a connection with a client certificate.
  func fill(_ message: APNsMessage, token: ArraySlice<UInt8>, id: UInt128, yields: Bool, authorization: Bytes) {
    writePath(for: token)
    Self.writeUUID(id, into: &pushID)
    headers.removeAll()
    headers.add(":method", post)
    headers.add(":scheme", https)
    headers.add(":authority", authority)
    headers.add(":path", path, indexed: false)
    if !authorization.isEmpty { headers.add("authorization", authorization, indexed: false) }
    headers.add("apns-id", message.sharedID.isEmpty ? pushID : message.sharedID, indexed: false)
    headers.add("apns-topic", message.otherTopic.isEmpty ? topic : message.otherTopic)
    headers.add("apns-push-type", message.pushType)
    if !message.priority.isEmpty { headers.add("apns-priority", message.priority) }
    if yields {
      headers.add("apns-expiration", neverStored)
    } else if !message.expiration.isEmpty {
      headers.add("apns-expiration", message.expiration)
    }
    headers.add("apns-collapse-id", message.collapseID)
  }

  private func writePath(for token: ArraySlice<UInt8>) {
    let digitCount = token.count * 2
    if path.count != Self.tokenOffset + digitCount {
      path = Self.pathPrefix + Bytes(repeating: 0, count: digitCount)
    }
    Self.writeHex(token, into: &path, at: Self.tokenOffset)
  }

  private static func writeHex(_ token: ArraySlice<UInt8>, into text: inout Bytes, at start: Int) {
    var digits = text.mutableSpan
    for (index, byte) in token.enumerated() {
      let position = start + index * 2
      digits[position] = (byte >> 4).hexDigit
      digits[position + 1] = byte.hexDigit
    }
  }

  /// Writes `id` as a version 4 UUID, from its last digit to its first, around the dashes that `text` has.
  private static func writeUUID(_ id: UInt128, into text: inout Bytes) {
    let lastDigit = 35
    let lastDigitOfHighHalf = 17
    // RFC 9562 fixes the version in the high half, and the variant in the low half.
    let highHalf = (UInt64(truncatingIfNeeded: id >> 64) & ~0xF000) | 0x4000
    let lowHalf = (UInt64(truncatingIfNeeded: id) & 0x3FFF_FFFF_FFFF_FFFF) | 0x8000_0000_0000_0000

    var digits = text.mutableSpan
    var bits = lowHalf
    for index in stride(from: lastDigit, through: 0, by: -1) where digits[index] != UInt8(ascii: "-") {
      if index == lastDigitOfHighHalf { bits = highHalf }
      digits[index] = UInt8(truncatingIfNeeded: bits).hexDigit
      bits >>= 4
    }
  }
}
