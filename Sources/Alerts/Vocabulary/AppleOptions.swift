import TocsinFormats
import TocsinSupport

/// The fields of an APNs push that app developers set themselves.
package struct AppleOptions: Equatable, Sendable, JSONRepresentable {
  package var badge: Int?
  package var sound: String?, category: String?, threadID: String?, collapseID: String?
  package var isMutable = false
  /// A silent push that only wakes the app.
  package var isBackground = false

  package init() {}

  init(_ field: Field) throws(Problem) {
    try field.only(["badge", "sound", "category", "thread_id", "collapse_id", "mutable_content", "background"])
    badge = try field["badge"]?.int(0...999_999)
    (sound, category) = try (Self.name(field["sound"]), Self.name(field["category"]))
    (threadID, collapseID) = try (Self.name(field["thread_id"]), Self.name(field["collapse_id"]))
    isMutable = try field["mutable_content"]?.bool() ?? false
    isBackground = try field["background"]?.bool() ?? false
    guard !isBackground || (badge == nil && sound == nil && category == nil && threadID == nil && !isMutable) else {
      throw field.refusal("asks for a background push, which shows nothing. It takes only `collapse_id`.")
    }
  }

  private static func name(_ field: Field?) throws(Problem) -> String? {
    guard let field else { return nil }
    let text = try field.string(limit: 64).trimmed
    guard text.utf8.allSatisfy({ $0 >= 32 && $0 != 127 }) else {
      throw field.refusal("must not hold control characters.")
    }
    return text
  }

  init(stored json: JSON) {
    (badge, sound, category) = (json["badge"]?.int, json["sound"]?.string, json["category"]?.string)
    (threadID, collapseID) = (json["thread_id"]?.string, json["collapse_id"]?.string)
    (isMutable, isBackground) = (json["mutable_content"]?.bool ?? false, json["background"]?.bool ?? false)
  }

  package var json: JSON {
    let all: JSON = [
      "badge": badge, "sound": sound, "category": category, "thread_id": threadID, "collapse_id": collapseID,
      "mutable_content": isMutable ? true : nil, "background": isBackground ? true : nil,
    ]
    return all.compacted
  }
}
