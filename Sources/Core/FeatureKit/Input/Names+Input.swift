import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

// Small values that several routes and files hold.

extension Priority {
  package init(_ field: Field) throws(Problem) {
    self.init(clamping: try field.int(0...5))
  }
}

extension Grant {
  package static let fields = ["roles", "max_priority", "scope"]

  package init(_ fields: Field, in installation: Installation, mayBeEmpty: Bool = false) throws(Problem) {
    let items = try fields.required("roles").list(limit: 10, mayBeEmpty: mayBeEmpty)
    let named = try items.map { item throws(Problem) in try item.choice(Role.self) }
    let maxPriority = try fields["max_priority"].read(Priority.init) ?? .emergency
    self.init(roles: Role.allCases.filter(named.contains), maxPriority: maxPriority)
    guard let field = fields["scope"] else { return }
    guard !roles.contains(.admin) else { throw field.refusal("cannot confine an admin, who could take it off again.") }
    scope = try AccessScope(field, in: installation)
  }
}

extension AccessScope {
  fileprivate init(_ field: Field, in installation: Installation) throws(Problem) {
    try field.only(["apps", "topics", "zones"])
    // A null is what a program sends for a list that it failed to fill, and must not widen the scope.
    guard field.json == field.json.compacted else {
      throw field.refusal("has a null. Give it a value or leave it out.")
    }
    let apps = try field["apps"]?.list(limit: 100).map(installation.app)
    let topics = try field["topics"].read { list throws(Problem) in try Topic.names(list, mayBeEmpty: false) }
    self.init(apps: apps, topics: topics, zones: try field["zones"].read(ZoneName.list))
    guard self != AccessScope() else {
      throw field.refusal("is empty. Give `apps`, `topics` or `zones`, or leave it out.")
    }
  }
}

extension Language {
  package static func tag(_ field: Field) throws(Problem) -> String {
    guard let tag = tag(try field.string(limit: 100)) else {
      throw field.refusal("must be a language tag, such as en or es-MX.")
    }
    return tag
  }
}

package enum Topic {
  /// Topics of one device, or of one audience.
  package static let limit = 100
  /// They part the topics in a spreadsheet's cell.
  private static let separators = ",;|"

  /// A list of names without repeats.
  package static func names(_ field: Field, mayBeEmpty: Bool) throws(Problem) -> [String] {
    var list = field
    if field.isTextual, let cell = field.json.string {
      let parts = cell.split(whereSeparator: separators.contains).compactMap(\.trimmed.nonEmpty)
      list = Field(parts.json, at: field.path)
    }
    var names: [String] = []
    for item in try list.list(limit: limit, mayBeEmpty: mayBeEmpty) {
      let name = try item.string(limit: 128).trimmed
      guard !name.utf8.contains(where: { $0 < UInt8(ascii: " ") || separators.utf8.contains($0) }) else {
        throw item.refusal("must not hold a comma, a semicolon, a bar or a control character.")
      }
      if !names.contains(name) { names.append(name) }
    }
    return names
  }
}

/// The kind of place that an alert's `nearest` names.
package enum PlaceKind {
  private static let synonyms = [
    "aed": "defibrillator", "dae": "defibrillator", "dea": "defibrillator", "health_center": "health_centre",
  ]

  /// The one spelling of a kind, such as `assembly_point` for "Assembly point".
  package static func name(_ field: Field) throws(Problem) -> String {
    let words = try field.string(limit: 40).lowercased().split { " -_".contains($0) }
    guard !words.isEmpty, words.joined().allSatisfy({ $0.isLetter || $0.isNumber }) else {
      throw field.refusal("must be letters and digits, such as exit or assembly_point.")
    }
    let kind = words.joined(separator: "_")
    return synonyms[kind] ?? kind
  }
}

package enum Photo {
  /// Bytes.
  private static let sizeLimit = 700_000

  /// Reads base64, alone or in a `data:` URL.
  package static func bytes(_ field: Field) throws(Problem) -> Bytes {
    let text = try field.string(limit: 2 * sizeLimit)
    guard let bytes = Bytes(base64: text.cut(at: ",")?.after ?? text), bytes.count <= sizeLimit,
      MediaType.of(bytes) != nil
    else {
      throw field.refusal(
        "must be a JPEG, PNG, GIF, WebP or HEIC image of up to \(sizeLimit.grouped) bytes, in base64.")
    }
    return bytes
  }
}
