import TocsinFormats
import TocsinSupport

/// What a publisher has written about a place.
struct PlaceDetails: Codable, Sendable {
  /// The fields that hold one text each.
  static let textNames = [
    "name", "site", "building", "floor", "category", "phone", "opening_hours", "address", "description", "reference",
  ]

  var name: String?
  let site: String?
  let building: String?
  let floor: String?
  let category: String?
  let phone: String?
  let openingHours: String?
  let address: String?
  let description: String?
  /// The place's id in the file that it came from.
  let reference: String?
  /// Whom the place serves. A group such as `student+insured` needs all its words to apply.
  let groups: [String]?

  init(_ fields: Field) throws(Problem) {
    func text(_ name: String, limit: Int) throws(Problem) -> String? {
      try fields[name]?.string(limit: limit, mayBeEmpty: true).trimmed.nonEmpty
    }
    name = try text("name", limit: 300)
    site = try text("site", limit: 200)
    building = try text("building", limit: 200)
    floor = try text("floor", limit: 100)
    category = try text("category", limit: 200)
    phone = try text("phone", limit: 200)
    openingHours = try text("opening_hours", limit: 1000)
    address = try text("address", limit: 500)
    description = try text("description", limit: 4000)
    reference = try text("reference", limit: 200)
    groups = try fields["groups"]?.list(limit: 50, mayBeEmpty: true).map { group throws(Problem) in
      try group.string(limit: 100).trimmed
    }
  }
}
