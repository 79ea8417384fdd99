import TocsinCryptography
import TocsinFormats
import TocsinGeo
import TocsinSupport

/// Who an alert is for. Values within a key unite, keys intersect, and no key at all means everyone.
package struct Audience: Equatable, Sendable {
  package var topics: [String]?
  /// In rising order, each once.
  package private(set) var devices: [Device.ID]?
  package private(set) var people: [Person.ID]?
  /// People by the ids of a roster or a backend. The gate turns them into `people`, so they are never stored.
  package var externalPeople: [String]?
  package var apps: [String]?
  package var area: Shape?
  package var zones: [ZoneName]?
  /// The union of `zones`, once they have been looked up.
  package var zoneShape: Shape?
  /// Whether devices with no recent fix count as inside the area.
  package var includesUnlocated = false
  /// Whether devices with no fix of the last hour count as inside the area, wherever they were before.
  package var includesStale = false
  /// What people call the area, such as the name of a building.
  package var areaName: String?
  /// Whether its publisher gave the tokens of `devices`. A dead one is then counted as failed, and not passed over.
  package var isByToken = false

  package static let everyone = Audience()

  package init(
    topics: [String]? = nil, devices: [Device.ID]? = nil, people: [Person.ID]? = nil, apps: [String]? = nil,
    area: Area? = nil
  ) {
    self.topics = topics
    self.devices = devices.map { Set($0).sorted() }
    self.people = people.map { Set($0).sorted() }
    self.apps = apps
    self.area = area.map(Shape.init)
  }

  /// Whether an alert to this audience is public unless its publisher says otherwise.
  package var isOpen: Bool { topics == nil && !isNamed }
  package var isLocated: Bool { area != nil || zones != nil }
  /// Whether it reaches devices that are not known to be in its area.
  package var includesDoubtful: Bool { includesUnlocated || includesStale }
  package var isNamed: Bool { devices != nil || people != nil || externalPeople != nil }
  /// A position must touch them all.
  package var shapes: [Shape] { [area, zoneShape].compactMap { $0 } }

  /// Puts the people whom `externalPeople` stands for beside those that are named already.
  package mutating func replaceExternalPeople(with found: [Person.ID]) {
    people = Set((people ?? []) + found).sorted()
    externalPeople = nil
  }

  package mutating func nameByToken(_ found: [Device.ID]) {
    devices = Set(found).sorted()
    isByToken = true
  }

  /// The counts of an alert to both a place and named recipients would tell where those are.
  package static func checkLocatesNobody(_ audiences: [Audience?]) throws(Problem) {
    let hasPlace = audiences.contains { $0?.isLocated == true }
    let hasNames = audiences.contains { $0?.isNamed == true }
    guard hasPlace, hasNames else { return }
    throw .invalid(
      "An `audience` with `area` or `zones` cannot be joined with `devices` or `people`: that would locate them.")
  }
}

/// An area as an audience holds it. Its vertices are stored apart, and loaded only by whoever tests a position.
package final class Shape: Equatable, Sendable {
  package let digest: String
  /// What the API shows in place of the vertices.
  package let summary: JSON
  /// The area and its stored form, for a shape that was not read from the store.
  package let loaded: (area: Area, stored: Bytes)?

  package init(_ area: Area) {
    let stored = area.stored
    digest = sha256(stored).prefix(16).hex
    summary = area.summary
    loaded = (area, stored)
  }

  package init(digest: String, summary: JSON) {
    self.digest = digest
    self.summary = summary
    loaded = nil
  }

  package static func == (left: Shape, right: Shape) -> Bool { left.digest == right.digest }
}

/// A named area's scheme and code, such as `UGC:MNZ020`. Letter case makes no difference.
package struct ZoneName: Hashable, Sendable, CustomStringConvertible {
  /// Bytes of the scheme, and of the code.
  package static let partLimit = 128

  package let scheme: String
  package let code: String

  package init?(scheme: String, code: String) {
    self.scheme = scheme.trimmed.uppercased()
    self.code = code.trimmed.uppercased()
    guard Self.isPart(self.scheme), Self.isPart(self.code) else { return nil }
  }

  /// A scheme can hold colons itself, so the code is what follows the last.
  package init?(_ text: String) {
    guard let colon = text.lastIndex(of: ":") else { return nil }
    self.init(scheme: String(text[..<colon]), code: String(text[colon...].dropFirst()))
  }

  private static func isPart(_ text: String) -> Bool {
    (1...partLimit).contains(text.utf8.count) && text.utf8.allSatisfy { $0 >= UInt8(ascii: " ") }
  }

  package var description: String { "\(scheme):\(code)" }
}
