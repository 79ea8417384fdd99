import TocsinFormats
import TocsinModel
import TocsinSupport

/// A guide as a publisher sends it, checked.
struct GuideDraft: Sendable {
  struct Attachment: Sendable {
    let file: GuideFile.ID
    let caption: String?
  }

  let title: String
  let text: String
  let steps: [String]
  let facts: [GuideContent.Fact]
  let media: [Attachment]

  init(_ fields: Field, ids: PublicIDs) throws {
    try fields.only(["title", "text", "steps", "facts", "media"])
    title = try fields.required("title").string(limit: 200)
    text = try fields["text"]?.string(limit: 50_000, mayBeEmpty: true) ?? ""
    steps = try fields["steps"]?.list(limit: 50, mayBeEmpty: true).map { try $0.string(limit: 2000) } ?? []
    facts = try fields["facts"]?.list(limit: 50, mayBeEmpty: true).map(Self.fact) ?? []
    media = try fields["media"]?.list(limit: 20, mayBeEmpty: true).map { try Self.attachment($0, ids: ids) } ?? []
  }

  private static func fact(_ item: Field) throws -> GuideContent.Fact {
    try item.only(["name", "value"])
    return try GuideContent.Fact(
      name: item.required("name").string(limit: 200), value: item.required("value").string(limit: 1000))
  }

  /// `type` is taken and ignored, so that a guide that was read can be sent back.
  private static func attachment(_ item: Field, ids: PublicIDs) throws -> Attachment {
    try item.only(["id", "caption", "type"])
    guard let file = ids.parse(try item.required("id").string(limit: 100), as: GuideFile.self) else {
      throw item.refusal("must have the `id` that POST /v1/guide-media gave.")
    }
    return Attachment(file: file, caption: try item["caption"]?.string(limit: 500, mayBeEmpty: true).nonEmpty)
  }
}
