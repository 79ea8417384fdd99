import TocsinFormats
import TocsinGeo
import TocsinSupport

struct Message: Sendable {
  static let fields = ["text", "location", "attachment"]
  static let attachmentLimit = 8 << 20

  let text: String
  let position: Coordinate?
  private(set) var attachment: (bytes: Bytes, type: String)?

  init(_ fields: Field, now: Instant) throws {
    position = try fields["location"].map { try Fix($0, now: now).position }
    if let field = fields["attachment"] {
      guard let bytes = Bytes(base64: try field.string(limit: 2 * Self.attachmentLimit)),
        let type = MediaType.of(bytes) ?? MediaType.ofRecording(bytes)
      else { throw field.refusal("must be a photo, a GIF, audio or video, in base64.") }
      guard bytes.count <= Self.attachmentLimit else { throw Problem.tooLarge("`attachment` is larger than 8 MiB.") }
      attachment = (bytes, type)
    }
    text =
      attachment == nil && position == nil
      ? try fields.required("text").string(limit: 10_000)
      : try fields["text"]?.string(limit: 10_000, mayBeEmpty: true) ?? ""
  }
}
