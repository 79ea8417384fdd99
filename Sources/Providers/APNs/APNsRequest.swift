import TocsinNetworking
import TocsinSupport

/// Builds the headers of one push after another in the same memory.
final class APNsRequest {
  private static let prefix = "/3/device/".bytes

  let headers = HeaderList()
  private let post = "POST".bytes, https = "https".bytes, zero = "0".bytes
  private let authority: Bytes, topic: Bytes
  @exclusivity(unchecked) private var path = APNsRequest.prefix
  @exclusivity(unchecked) private var pushID = "00000000-0000-0000-0000-000000000000".bytes

  init(_ settings: APNsSettings) {
    (authority, topic) = (settings.destination.endpoint.authority.bytes, settings.topic.bytes)
  }

  func fill(_ message: APNsMessage, token: ArraySlice<UInt8>, id: UInt128, yields: Bool, authorization: Bytes) {
    write(token)
    Self.writeUUID(id, into: &pushID)
    headers.removeAll()
    headers.add(":method", post)
    headers.add(":scheme", https)
    headers.add(":authority", authority)
    headers.add(":path", path, indexed: false)
    if !authorization.isEmpty { headers.add("authorization", authorization, indexed: false) }
    headers.add("apns-id", pushID, indexed: false)
    headers.add("apns-topic", topic)
    headers.add("apns-push-type", message.pushType)
    headers.add("apns-priority", message.priority)
    headers.add("apns-expiration", yields ? zero : message.expiration)
    headers.add("apns-collapse-id", message.collapseID)
  }

  private func write(_ token: ArraySlice<UInt8>) {
    let start = 10
    if path.count != start + token.count * 2 { path = Self.prefix + Bytes(repeating: 0, count: token.count * 2) }
    Self.writeHex(token, into: &path, at: start)
  }

  private static func writeHex(_ token: ArraySlice<UInt8>, into text: inout Bytes, at start: Int) {
    var digits = text.mutableSpan
    for (index, byte) in token.enumerated() {
      digits[start + index * 2] = (byte >> 4).hexDigit
      digits[start + index * 2 + 1] = byte.hexDigit
    }
  }

  /// As a version 4 UUID.
  private static func writeUUID(_ id: UInt128, into text: inout Bytes) {
    var digits = text.mutableSpan
    var bits = UInt64(truncatingIfNeeded: id) & 0x3FFF_FFFF_FFFF_FFFF | 0x8000_0000_0000_0000
    for index in stride(from: 35, through: 0, by: -1) where digits[index] != 45 {
      if index == 17 { bits = UInt64(truncatingIfNeeded: id >> 64) & ~0xF000 | 0x4000 }
      digits[index] = UInt8(truncatingIfNeeded: bits).hexDigit
      bits >>= 4
    }
  }
}
