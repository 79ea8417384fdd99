import Alerts
import TocsinFormats
import TocsinNetworking
import TocsinSupport

extension Revision {
  /// The `tocsin` object that every provider's payload carries.
  func stamp(alertID: String) -> JSON {
    let stamp: JSON = [
      "id": alertID, "revision": number, "priority": priority, "kind": content.kind, "expires_at": expiresAt,
      "drill": content.isDrill ? true : nil, "check_in": content.asksCheckIn ? true : nil,
    ]
    return stamp.compacted
  }
}

/// The JSON that a revision has for one language, with room after its text for each device's own line.
struct Payload: Sendable {
  private let whole: Bytes
  private var gap: Int?

  init(_ bytes: Bytes) { whole = bytes }

  init(_ revision: Revision, language: String?, limit: Int, encode: (Text) -> Bytes) {
    let text = revision.content.pushText(for: language)
    guard revision.content.nearest != nil else {
      whole = text.fitted(into: limit, encode: encode)
      return
    }
    let mark = revision.nonce.hex
    var bytes = text.fitted(into: limit - Signpost.lineLimit) { encode(Text(title: $0.title, body: $0.body + mark)) }
    if let range = bytes.firstRange(of: mark.utf8) {
      bytes.removeSubrange(range)
      gap = range.lowerBound
    }
    whole = bytes
  }

  func bytes(with postscript: ArraySlice<UInt8>?) -> Bytes {
    guard let gap, let postscript, !postscript.isEmpty else { return whole }
    var bytes = Bytes()
    bytes.reserveCapacity(whole.count + postscript.count + 2)
    bytes.append(contentsOf: whole[..<gap])
    bytes.append(UInt8(ascii: "\\"))
    bytes.append(UInt8(ascii: "n"))
    bytes.append(contentsOf: postscript)
    bytes.append(contentsOf: whole[gap...])
    return bytes
  }
}

extension Text {
  /// Encodes as much of the text as fits into `limit` bytes, cut between graphemes. The body gives way first, but
  /// never to less than a line or so while there is a title to shorten.
  func fitted(into limit: Int, encode: (Text) -> Bytes) -> Bytes {
    let whole = encode(self)
    guard whole.count > limit else { return whole }
    var text = self
    if let title {
      let opening = Self.longestStart(of: body) { $0.json.bytes.count <= 160 }
      text.title = Self.longestStart(of: title) { encode(Text(title: $0, body: opening)).count <= limit }
    }
    text.body = Self.longestStart(of: body) { encode(Text(title: text.title, body: $0)).count <= limit }
    return encode(text)
  }

  private static func longestStart(of text: String, that fits: (String) -> Bool) -> String {
    if fits(text) { return text }
    let graphemes = Array(text)
    var (kept, tooMany) = (0, graphemes.count)
    while tooMany - kept > 1 {
      let middle = (kept + tooMany) / 2
      if fits(String(graphemes[..<middle]) + "…") { kept = middle } else { tooMany = middle }
    }
    return String(graphemes[..<kept]) + "…"
  }
}

func jsonWebToken(_ header: JSON, _ claims: JSON, signedBy sign: (Bytes) throws -> Bytes) throws -> String {
  let signed = [header.compacted, claims].map(\.bytes.base64URL).joined(separator: ".")
  return "\(signed).\(try sign(signed.bytes).base64URL)"
}

extension HeaderList {
  /// Starts over with the pseudo-headers of a POST.
  func startPost(to path: Bytes, at authority: Bytes) {
    removeAll()
    add(":method", "POST".bytes)
    add(":scheme", "https".bytes)
    add(":authority", authority)
    add(":path", path, indexed: false)
  }
}
