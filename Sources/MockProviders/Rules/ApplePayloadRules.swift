import TocsinFormats

/// What an iPhone demands of `aps`. Apple accepts a push that breaks these rules, and the phone then ignores it or a part
/// of it. The mock refuses it, so that a test finds out.
enum ApplePayloadRules {
  private static let texts = [
    "category", "thread-id", "target-content-id", "filter-criteria", "attributes-type",
  ]
  private static let wholeNumbers = ["badge", "timestamp", "stale-date", "dismissal-date"]
  private static let alertTexts = [
    "title", "subtitle", "body", "launch-image", "loc-key", "title-loc-key", "subtitle-loc-key", "action-loc-key",
  ]
  private static let alertLists = ["loc-args", "title-loc-args", "subtitle-loc-args"]
  private static let interruptionLevels = ["passive", "active", "time-sensitive", "critical"]

  /// The first member that is wrong or missing, such as `aps.sound`.
  static func faultyField(of aps: JSON?, pushType: String) -> String? {
    guard let aps else { return nil }
    guard aps.members != nil else { return "aps" }
    let name = wrongMember(of: aps, pushType: pushType) ?? missingMember(of: aps, pushType: pushType)
    return name.map { "aps." + $0 }
  }

  private static func wrongMember(of aps: JSON, pushType: String) -> String? {
    aps.members?.first { !isValid($0.value, as: $0.name, pushType: pushType) }?.name
  }

  private static func isValid(_ value: JSON, as name: String, pushType: String) -> Bool {
    if texts.contains(name) { return value.string != nil }
    if wholeNumbers.contains(name) { return (value.int ?? -1) >= 0 }
    switch name {
    case "alert": return isAlert(value, mayNestKeys: pushType == "liveactivity")
    case "sound": return value.string != nil || isSoundObject(value)
    case "content-available", "mutable-content": return value.int == 1
    case "interruption-level": return interruptionLevels.contains(value.string ?? "")
    case "relevance-score": return value.double != nil
    case "event": return ["start", "update", "end"].contains(value.string ?? "")
    case "content-state", "attributes": return value.members != nil
    case "url-args": return isListOfTexts(value)
    default: return true
    }
  }

  private static func isAlert(_ alert: JSON, mayNestKeys: Bool) -> Bool {
    guard let members = alert.members else { return alert.string != nil }
    return members.allSatisfy { member in
      if alertLists.contains(member.name) { return isListOfTexts(member.value) }
      let isKeyed = mayNestKeys && member.value["loc-key"]?.string != nil
      return !alertTexts.contains(member.name) || member.value.string != nil || isKeyed
    }
  }

  private static func isSoundObject(_ sound: JSON) -> Bool {
    guard let members = sound.members else { return false }
    return members.allSatisfy { member in
      switch member.name {
      case "critical": member.value.int == 0 || member.value.int == 1
      case "name": member.value.string != nil
      case "volume": (member.value.double ?? -1) >= 0
      default: false
      }
    }
  }

  private static func isListOfTexts(_ value: JSON) -> Bool {
    value.array?.allSatisfy { $0.string != nil } ?? false
  }

  private static func missingMember(of aps: JSON, pushType: String) -> String? {
    var needed: [String] = []
    switch pushType {
    case "background":
      needed = ["content-available"]
    case "liveactivity":
      needed = ["event", "timestamp"]
      if aps["event"]?.string != "end" { needed.append("content-state") }
      if aps["event"]?.string == "start" { needed += ["attributes-type", "attributes"] }
    default:
      break
    }
    return needed.first { aps[$0] == nil }
  }
}
