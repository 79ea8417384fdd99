import TocsinFormats

/// What FCM demands of the blocks of a message. Like every Google API, it refuses a member that it does not know.
enum FirebaseBlockRules {
  private typealias Test = @Sendable (JSON) -> Bool

  /// The longest time to live of a message, which is four weeks, in seconds.
  private static let longestTimeToLive = 2_419_200.0

  private static let isText: Test = { $0.string != nil }
  private static let isFlag: Test = { $0.bool != nil }
  private static let isObject: Test = { $0.members != nil }
  private static let isListOfTexts: Test = { $0.array?.allSatisfy(isText) ?? false }
  private static let hasOnlyTexts: Test = { $0.members?.allSatisfy { isText($0.value) } ?? false }
  private static let isAddress: Test = { $0.string?.hasPrefix("http") ?? false }
  private static let isLabel: Test = { $0.string?.wholeMatch(of: /[a-zA-Z0-9\-_.~%]{1,50}/) != nil }

  /// The members that each object may have, by its path.
  private static let members: [String: [String: Test]] = [
    "message": all(["token", "fid"], isText)
      + all(["data", "notification", "android", "apns", "webpush", "fcm_options"], isObject),
    "message.notification": ["title": isText, "body": isText, "image": isAddress],
    "message.fcm_options": ["analytics_label": isLabel],
    "message.android": android,
    "message.android.fcm_options": ["analytics_label": isLabel],
    "message.android.notification": androidNotification,
    "message.apns": [
      "headers": hasOnlyTexts, "payload": isObject, "fcm_options": isObject, "live_activity_token": isText,
    ],
    "message.apns.fcm_options": ["analytics_label": isLabel, "image": isAddress],
    "message.webpush": [
      "headers": hasOnlyTexts, "data": hasOnlyTexts, "notification": isObject, "fcm_options": isObject,
    ],
  ]

  private static var android: [String: Test] {
    var tests = all(["collapse_key", "restricted_package_name"], isText)
    tests += all(["direct_boot_ok", "bandwidth_constrained_ok", "restricted_satellite_ok"], isFlag)
    tests += all(["notification", "fcm_options"], isObject)
    tests["data"] = hasOnlyTexts
    tests["priority"] = isOne(of: ["NORMAL", "HIGH"])
    tests["ttl"] = isTimeToLive
    return tests
  }

  private static var androidNotification: [String: Test] {
    var tests = all(["title", "body", "icon", "sound", "tag", "click_action", "channel_id", "ticker"], isText)
    tests += all(["title_loc_key", "body_loc_key", "event_time"], isText)
    tests += all(["title_loc_args", "body_loc_args", "vibrate_timings"], isListOfTexts)
    tests += all(
      ["sticky", "local_only", "default_sound", "default_vibrate_timings", "default_light_settings"], isFlag)
    tests["image"] = isAddress
    tests["light_settings"] = isObject
    tests["notification_count"] = { $0.int != nil }
    tests["color"] = { $0.string?.wholeMatch(of: /#[0-9a-fA-F]{6}/) != nil }
    tests["visibility"] = isOne(of: ["PRIVATE", "PUBLIC", "SECRET"])
    tests["proxy"] = isOne(of: ["ALLOW", "DENY", "IF_PRIORITY_LOWERED"])
    tests["notification_priority"] = isOne(of: ["MIN", "LOW", "DEFAULT", "HIGH", "MAX"].map { "PRIORITY_" + $0 })
    return tests
  }

  /// The path of the first member that is unknown or wrong.
  static func faultyField(of message: JSON) -> String? {
    faultyField(in: message, at: "message") ?? message["apns"].flatMap(faultyAppleField)
  }

  private static func faultyField(in object: JSON, at path: String) -> String? {
    guard let tests = members[path] else { return nil }
    for member in object.members ?? [] {
      let memberPath = "\(path).\(member.name)"
      guard tests[member.name]?(member.value) == true else { return memberPath }
      if let inner = faultyField(in: member.value, at: memberPath) { return inner }
    }
    return nil
  }

  private static func faultyAppleField(in block: JSON) -> String? {
    let pushType = block[path: "headers", "apns-push-type"]?.string ?? "alert"
    let priority = block[path: "headers", "apns-priority"]?.string
    let priorities = pushType == "background" ? ["5"] : ["1", "5", "10"]
    if let priority, !priorities.contains(priority) { return "message.apns.headers.apns-priority" }
    if let time = block[path: "headers", "apns-expiration"]?.string, UInt32(time) == nil {
      return "message.apns.headers.apns-expiration"
    }
    let field = ApplePayloadRules.faultyField(of: block[path: "payload", "aps"], pushType: pushType)
    return field.map { "message.apns.payload." + $0 }
  }

  private static func all(_ names: [String], _ test: @escaping Test) -> [String: Test] {
    Dictionary(uniqueKeysWithValues: names.map { ($0, test) })
  }

  private static func isOne(of names: [String]) -> Test {
    { names.contains($0.string?.uppercased() ?? "") }
  }

  /// A time to live is written as `3600s`.
  private static func isTimeToLive(_ value: JSON) -> Bool {
    guard let text = value.string, text.hasSuffix("s"), let seconds = Double(text.dropLast()) else { return false }
    return (0...longestTimeToLive).contains(seconds)
  }
}

extension Dictionary {
  fileprivate static func + (left: Self, right: Self) -> Self { left.merging(right) { _, added in added } }
  fileprivate static func += (left: inout Self, right: Self) { left = left + right }
}
