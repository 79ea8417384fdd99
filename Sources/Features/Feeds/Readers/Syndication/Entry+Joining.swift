import TocsinGeo
import TocsinModel

extension Entry {
  /// Makes one entry of those that link to the same message. MeteoAlarm lists a message once for each of its areas, and
  /// Canada once for each language.
  static func joiningSameLinks(_ entries: [Entry]) -> [Entry] {
    var joined: [Entry] = []
    var indexOfURL: [String: Int] = [:]
    for entry in entries {
      if let url = entry.link?.url, let index = indexOfURL[url] {
        for hazard in entry.bulletin?.hazards ?? [] {
          joined[index].bulletin?.join(hazard)
        }
      } else {
        if let url = entry.link?.url { indexOfURL[url] = joined.count }
        joined.append(entry)
      }
    }
    return joined
  }
}

extension Bulletin {
  /// Widens the hazard of the same severity, or adds a new one.
  fileprivate mutating func join(_ other: HazardInfo) {
    guard let index = hazards.firstIndex(where: { $0.severity == other.severity }) else { return hazards.append(other) }
    let zones = Set(hazards[index].zones.first ?? []).union(other.zones.first ?? [])
    hazards[index].zones = zones.isEmpty ? [] : [zones.sorted { $0.code < $1.code }]
    if let area = other.area {
      hazards[index].area = Area(uniting: [hazards[index].area, area].compactMap { $0 })
    }
  }
}
