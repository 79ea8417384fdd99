import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinSupport

/// Who an alert is for. Values within a key unite, keys intersect, and no key at all means everyone.
package struct Audience: Equatable, Sendable {
  package var topics: [String]?
  /// In rising order.
  package var devices: [Int64]?, people: [Int64]?
  package var apps: [String]?
  package var area: Shape?
  /// Named zones, and their union once `Books.resolved` has looked them up.
  package var zones: [ZoneName]?, zoneShape: Shape?
  /// Whether devices with no recent fix count as inside.
  package var includesUnlocated = false

  package static let everyone = Audience()

  package init(topics: [String]? = nil, devices: [Int64]? = nil, apps: [String]? = nil, area: Area? = nil) {
    (self.topics, self.devices, self.apps, self.area) = (
      topics, devices.map { Set($0).sorted() }, apps, area.map(Shape.init)
    )
  }

  package init(people: [Int64]) { self.people = Set(people).sorted() }

  package init(_ field: Field, in installation: Installation) throws(Problem) {
    try field.only(["everyone", "topics", "devices", "people", "apps", "area", "zones", "unlocated"])
    let members = field.json.members ?? []
    guard !members.isEmpty else { throw field.refusal("is empty. To reach every device, write {\"everyone\": true}.") }
    // A null is what a program sends for a list that it failed to fill, and must not widen the alert.
    if let null = members.first(where: { $0.value == .null }) {
      throw field.refusal("has null for `\(null.name)`. Give it a value or leave it out.")
    }
    if let everyone = field["everyone"] {
      guard try everyone.bool(), members.count == 1 else { throw everyone.refusal("must be true, and stand alone.") }
    }
    self.init(
      topics: try field["topics"].read { list throws(Problem) in try Topic.names(list, mayBeEmpty: false) },
      devices: try field["devices"]?.list(limit: 10_000).map { item throws(Problem) in
        guard let id = installation.ids.row(.device, try item.string(limit: 100)) else {
          throw item.refusal("is not the id of a device. Use the `id` that registration gave, not the token.")
        }
        return id
      },
      apps: try field["apps"]?.list(limit: 100).map(installation.app), area: try field["area"].read(Area.init))
    zones = try field["zones"].read(ZoneName.list)
    let named = try field["people"]?.list(limit: 10_000).map { item throws(Problem) in
      guard let id = installation.ids.row(.person, try item.string(limit: 100)) else {
        throw item.refusal("is not the id of a person.")
      }
      return id
    }
    people = named.map { Set($0).sorted() }
    if let unlocated = field["unlocated"] {
      guard isLocated else { throw unlocated.refusal("needs an `area` or `zones` beside it.") }
      includesUnlocated = try unlocated.bool()
    }
    try Self.checkLocatesNobody([self])
  }

  /// The counts of an alert to both a place and named recipients would tell where those are.
  static func checkLocatesNobody(_ audiences: [Audience?]) throws(Problem) {
    guard audiences.contains(where: { $0?.isLocated == true }), audiences.contains(where: { $0?.isNamed == true })
    else { return }
    throw .invalid(
      "An `audience` with `area` or `zones` cannot be joined with `devices` or `people`: that would locate them.")
  }

  /// Whether an alert to this audience is public unless its publisher says otherwise.
  package var isOpen: Bool { topics == nil && !isNamed }
  package var isLocated: Bool { area != nil || zones != nil }
  var isNamed: Bool { devices != nil || people != nil }

  /// A position must touch them all.
  package var shapes: [Shape] { [area, zoneShape].compactMap { $0 } }

  /// Whether it names people and nothing else, so that they belong to it even without a device.
  package var namesOnlyPeople: Bool { people.map { self == Audience(people: $0) } ?? false }

  /// Whatever is not exactly as `stored` writes it is an error. Passing over a key would widen the audience.
  package init(stored json: JSON) throws {
    do {
      let field = try Field(json).only(Self.storedKeys)
      guard json.compacted == json else { throw field.refusal("has a null.") }
      topics = try Self.storedList(field["topics"]) { try $0.string(limit: .max) }
      devices = try Self.storedList(field["devices"]) { Int64(try $0.int(0...Int.max)) }
      people = try Self.storedList(field["people"]) { Int64(try $0.int(0...Int.max)) }.map { Set($0).sorted() }
      apps = try Self.storedList(field["apps"]) { try $0.string(limit: .max) }
      area = try field["area"].map(Shape.init(stored:))
      zones = try field["zones"].read(ZoneName.list)
      zoneShape = try field["zone_shape"].map(Shape.init(stored:))
      includesUnlocated = try field["unlocated"]?.bool() ?? false
      guard (zones == nil) == (zoneShape == nil) else { throw field.refusal("has zones without their shape.") }
    } catch {
      throw DatabaseError.damaged("A stored audience has an unknown shape: \(error)")
    }
  }

  private static let storedKeys = ["topics", "devices", "people", "apps", "area", "zones", "zone_shape", "unlocated"]

  private static func storedList<Item>(_ field: Field?, _ read: (Field) throws -> Item) throws -> [Item]? {
    try field?.list(limit: .max, mayBeEmpty: true).map(read)
  }

  package var stored: JSON {
    let all: JSON = [
      "topics": topics, "devices": devices, "people": people, "apps": apps, "area": area?.stored,
      "zones": zones?.map(\.description),
      "zone_shape": zoneShape?.stored, "unlocated": includesUnlocated ? true : nil,
    ]
    return all.compacted
  }

  package func view(_ ids: PublicIDs) -> JSON {
    guard self != .everyone else { return ["everyone": true] }
    var view = stored
    view["devices"] = devices?.map { ids.text(.device, $0) }.json
    view["people"] = people?.map { ids.text(.person, $0) }.json
    (view["area"], view["zone_shape"]) = (area?.summary, nil)
    return view
  }
}
