import TocsinModel
import TocsinSupport

/// The JSON that a revision has for one language, with room after its text for each device's own line.
package struct Payload: Sendable {
  private let whole: Bytes
  /// Where in `whole` a device's own line goes. Nil if the revision has no such lines.
  private let postscriptOffset: Int?

  /// A payload that is the same for every device.
  package init(_ bytes: Bytes) {
    whole = bytes
    postscriptOffset = nil
  }

  /// - Parameters:
  ///   - limit: The most bytes that the payload may have, with a device's own line. The text is cut to fit.
  ///   - encode: Makes the whole JSON around a text.
  package init(_ revision: Revision, language: String?, limit: Int, encode: (Text) -> Bytes) {
    let text = revision.content.pushText(for: language)
    guard revision.content.nearest != nil else {
      self.init(text.fitted(into: limit, encode: encode))
      return
    }

    // A mark that no publisher can guess shows where the body ends in the encoded JSON.
    let mark = revision.nonce.hex
    var bytes = text.fitted(into: limit - Directions.lineLimit) { text in
      encode(Text(title: text.title, subtitle: text.subtitle, body: text.body + mark))
    }
    let markRange = bytes.firstRange(of: mark.utf8)
    if let markRange { bytes.removeSubrange(markRange) }
    self.init(bytes, postscriptOffset: markRange?.lowerBound)
  }

  private init(_ bytes: Bytes, postscriptOffset: Int?) {
    whole = bytes
    self.postscriptOffset = postscriptOffset
  }

  /// The bytes for one device. Without a postscript, nothing is copied.
  package func bytes(with postscript: ArraySlice<UInt8>?) -> Bytes {
    guard let postscriptOffset, let postscript, !postscript.isEmpty else { return whole }
    var bytes = Bytes()
    bytes.reserveCapacity(whole.count + postscript.count + 2)
    bytes.append(contentsOf: whole[..<postscriptOffset])
    // These two bytes are a line break in JSON.
    bytes.append(UInt8(ascii: "\\"))
    bytes.append(UInt8(ascii: "n"))
    bytes.append(contentsOf: postscript)
    bytes.append(contentsOf: whole[postscriptOffset...])
    return bytes
  }
}
