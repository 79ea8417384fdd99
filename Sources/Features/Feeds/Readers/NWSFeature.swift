import TocsinFeatureKit
import TocsinFormats
import TocsinGeo
import TocsinSupport

/// An alert in the JSON of the National Weather Service, which is CAP under other names.
struct NWSFeature {
  private let facts: JSON
  private let geometry: JSON?

  init(_ feature: JSON) {
    facts = feature["properties"] ?? [:]
    geometry = feature["geometry"]
  }

  var cap: Element {
    var children = fields("id", as: "identifier")
    children += fields("sender", "sent", "status", "scope")
    children += fields("messageType", as: "msgType")
    for reference in fields("references") {
      children.append(Element("references", "\(reference["sender"] ?? "-"),\(reference["identifier"] ?? "")"))
    }
    return Element("alert", "", children + [info])
  }

  private var info: Element {
    var children = fields(
      "event", "category", "severity", "urgency", "certainty", "effective", "onset", "senderName", "headline",
      "description", "instruction")
    // `ends` is the end of the hazard, and so goes before `expires`, which is the end of the message.
    children += fields("ends", "expires", as: "expires")
    children += fields("response", as: "responseType")
    children += pairs("parameters", as: "parameter")
    children += pairs("eventCode", as: "eventCode")
    // The addresses of the zones tell fire weather zones from forecast zones.
    children += (facts["affectedZones"]?.strings ?? []).map {
      Element(pair: "parameter", name: "affectedZones", value: $0)
    }
    children += shapes
    children.append(Element("area", "", fields("areaDesc") + pairs("geocode", as: "geocode")))
    return Element("info", "", children)
  }

  private var shapes: [Element] {
    guard let geometry, let area = try? Area(Field(geometry)) else { return [] }
    return area.polygons.map { polygon in
      let holes = polygon.holes.map { Element(pair: "geocode", name: Area.holeScheme, value: Self.outline($0)) }
      return Element("area", "", [Element("polygon", Self.outline(polygon.shell))] + holes)
    }
  }

  private func fields(_ names: String..., as element: String? = nil) -> [Element] {
    names.flatMap { name in Element.all(named: element ?? name, from: facts[name] ?? .null) }
  }

  /// Reads an object whose members are lists of values.
  private func pairs(_ name: String, as element: String) -> [Element] {
    (facts[name]?.members ?? []).flatMap { member in
      member.value.strings.map { Element(pair: element, name: member.name, value: $0) }
    }
  }

  private static func outline(_ ring: Ring) -> String {
    ring.points.map { "\($0.lat),\($0.lon)" }.joined(separator: " ")
  }
}
