import Formats
import Support

/// Who an alert is for. Values within a key unite, keys intersect, and no key at all means everyone.
package struct Audience: Equatable, Sendable {
  package var topics: [String]?
  /// In rising order.
  package var devices: [Int64]?
  package var apps: [String]?

  package static let everyone = Audience()

  package init(topics: [String]? = nil, devices: [Int64]? = nil, apps: [String]? = nil) {
    (self.topics, self.devices, self.apps) = (topics, devices.map { Set($0).sorted() }, apps)
  }

  package init(_ field: Field, in installation: Installation) throws(Problem) {
    try field.only(["everyone", "topics", "devices", "apps"])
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
      apps: try field["apps"]?.list(limit: 100).map(installation.app))
  }

  /// Whether an alert to this audience is public unless its publisher says otherwise.
  package var isOpen: Bool { topics == nil && devices == nil }

  init(stored json: JSON) {
    topics = json["topics"]?.array?.compactMap(\.string)
    devices = json["devices"]?.array?.compactMap { $0.int.map(Int64.init) }
    apps = json["apps"]?.array?.compactMap(\.string)
  }

  var stored: JSON { (["topics": topics, "devices": devices, "apps": apps] as JSON).compacted }

  package func view(_ ids: PublicIDs) -> JSON {
    guard self != .everyone else { return ["everyone": true] }
    var view = stored
    view["devices"] = devices?.map { ids.text(.device, $0) }.json
    return view
  }
}
