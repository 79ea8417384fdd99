import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

extension Audience {
  /// Devices, or people, that one audience can name.
  private static let namedLimit = 10_000
  /// Bytes.
  private static let areaNameLimit = 500
  private static let membersAboutArea = ["unlocated", "stale", "area_name"]

  package init(_ field: Field, in installation: Installation) throws(Problem) {
    try Self.checkMembers(of: field)
    let ids = installation.ids
    let topics = try field["topics"].read { list throws(Problem) in try Topic.names(list, mayBeEmpty: false) }
    let devices = try field["devices"]?.list(limit: Self.namedLimit).map { item throws(Problem) in
      guard let id = ids.parse(try item.string(limit: 100), as: Device.self) else {
        throw item.refusal("is not the id of a device. Use the `id` that registration gave, not the token.")
      }
      return id
    }
    let apps = try field["apps"]?.list(limit: 100).map(installation.app)
    let area = try field["area"].read(Area.init)
    let zones = try field["zones"].read(ZoneName.list)
    let people = try field["people"]?.list(limit: Self.namedLimit).map { item throws(Problem) in
      guard let id = ids.parse(try item.string(limit: 100), as: Person.self) else {
        throw item.refusal("is not the id of a person.")
      }
      return id
    }
    self.init(topics: topics, devices: devices, people: people, apps: apps, area: area)
    self.zones = zones
    externalPeople = try field["external_people"]?.list(limit: Self.namedLimit).map { item throws(Problem) in
      try item.stringOrDigits(limit: PersonIdentity.externalIDLimit)
    }
    for name in Self.membersAboutArea where !isLocated {
      if let member = field[name] { throw member.refusal("needs an `area` or `zones` beside it.") }
    }
    includesUnlocated = try field["unlocated"]?.bool() ?? false
    includesStale = try field["stale"]?.bool() ?? false
    areaName = try field["area_name"]?.string(limit: Self.areaNameLimit)
    try Self.checkLocatesNobody([self])
  }

  private static func checkMembers(of field: Field) throws(Problem) {
    if let tokens = field["tokens"] { throw tokens.refusal("is only for the first audience of a new alert.") }
    try field.only(
      ["everyone", "topics", "devices", "people", "external_people", "apps", "area", "zones"] + membersAboutArea)
    let members = field.json.members ?? []
    guard !members.isEmpty else { throw field.refusal("is empty. To reach every device, write {\"everyone\": true}.") }
    // A null is what a program sends for a list that it failed to fill, and must not widen the alert.
    if let null = members.first(where: { $0.value == .null }) {
      throw field.refusal("has null for `\(null.name)`. Give it a value or leave it out.")
    }
    if let everyone = field["everyone"] {
      guard try everyone.bool(), members.count == 1 else { throw everyone.refusal("must be true, and stand alone.") }
    }
  }
}

extension ZoneName {
  package static func list(_ field: Field) throws(Problem) -> [ZoneName] {
    try field.list(limit: 1000).map { item throws(Problem) in
      guard let name = ZoneName(try item.string(limit: 2 * partLimit + 1)) else {
        throw item.refusal("must be a scheme and a code, such as UGC:MNZ020.")
      }
      return name
    }
  }
}
