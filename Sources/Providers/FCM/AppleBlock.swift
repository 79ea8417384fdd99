import TocsinFormats
import TocsinModel
import TocsinProviderKit
import TocsinSupport

/// The `apns` member of a message, without which an iPhone behind Firebase gets no sound and no expiry.
struct AppleBlock {
  /// The JSON up to the value of `aps`, for a push that Apple stores for an offline phone and for one that it must not.
  private let startIfStored: Bytes
  private let startIfNeverStored: Bytes
  private let aps: Payload

  /// - Parameter aps: The value of `aps`.
  init(_ presentation: ApplePresentation, aps: Payload) {
    func start(expiration: String) -> Bytes {
      let headers: JSON = [
        "apns-push-type": presentation.pushType.rawValue, "apns-priority": presentation.priority,
        "apns-expiration": expiration, "apns-collapse-id": presentation.collapseID,
      ]
      return #","apns":{"headers":\#(headers),"payload":{"aps":"#.bytes
    }
    startIfStored = start(expiration: presentation.expiration)
    startIfNeverStored = start(expiration: "0")
    self.aps = aps
  }

  /// Writes the member, with the comma before it.
  func append(to body: inout Bytes, postscript: ArraySlice<UInt8>?, yields: Bool) {
    body += yields ? startIfNeverStored : startIfStored
    body += aps.bytes(with: postscript)
    body += "}}".utf8
  }
}
