import TocsinFormats
import TocsinGeo
import TocsinSupport

/// What a sender has written.
struct NewMessage: Sendable {
  struct Attachment: Sendable {
    /// Bytes.
    static let sizeLimit = 8 << 20

    let bytes: Bytes
    let mediaType: String

    init(_ field: Field) throws(Problem) {
      guard let bytes = Bytes(base64: try field.string(limit: 2 * Self.sizeLimit)),
        let mediaType = MediaType.of(bytes) ?? MediaType.ofRecording(bytes)
      else { throw field.refusal("must be a photo, a GIF, audio or video, in base64.") }
      guard bytes.count <= Self.sizeLimit else { throw .tooLarge("`attachment` is larger than 8 MiB.") }
      self.bytes = bytes
      self.mediaType = mediaType
    }
  }

  static let fields = ["text", "location", "attachment"]
  /// Bytes.
  private static let textLimit = 10_000

  let text: String
  let position: Coordinate?
  let attachment: Attachment?

  /// Only a message with a position or an attachment can do without text.
  init(_ fields: Field, now: Instant) throws {
    position = try fields["location"].map { try Fix($0, now: now).position }
    attachment = try fields["attachment"].read(Attachment.init)
    if attachment == nil, position == nil {
      text = try fields.required("text").string(limit: Self.textLimit)
    } else {
      text = try fields["text"]?.string(limit: Self.textLimit, mayBeEmpty: true) ?? ""
    }
  }

  /// Bytes that it takes of its sender's quota.
  var size: Int { text.utf8.count + (attachment?.bytes.count ?? 0) }
}
