import TocsinFormats
import TocsinModel
import TocsinProviderKit
import TocsinStore
import TocsinSupport

/// The request that one revision has for all devices of one language.
protocol FCMMessage {
  /// The members of `message` for one device, up to its address and with the comma before that.
  func members(postscript: ArraySlice<UInt8>?, yields: Bool, now: Instant) -> Bytes
}

extension FCMMessage {
  /// A token holds nothing that JSON would escape.
  func body(to token: ArraySlice<UInt8>, postscript: ArraySlice<UInt8>?, yields: Bool, now: Instant) -> Bytes {
    let prefix = FCMTokenFormat.installationPrefix.utf8
    let isInstallation = token.starts(with: prefix)
    var body = #"{"message":{"#.bytes + members(postscript: postscript, yields: yields, now: now)
    body += (isInstallation ? #""fid":""# : #""token":""#).utf8
    body += token.dropFirst(isInstallation ? prefix.count : 0)
    body += #""}}"#.utf8
    return body
  }
}

extension Revision {
  /// The value of `data`, where FCM takes only strings.
  func firebaseData(alertID: String) -> JSON {
    let members = customMembers(alertID: alertID).map { member in
      JSON.Member(member.name, (member.value.string ?? member.value.description).json)
    }
    return .object(members)
  }
}
