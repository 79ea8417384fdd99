import TocsinFormats
import TocsinSupport

/// What FCM takes as one value of a message. FCM refuses a whole message for one wrong member, when its publisher has
/// long had an answer, so each is checked beforehand.
package enum FirebaseShape: Sendable {
  case text, flag, count, fraction, color, label, duration, time, image, anyObject
  case oneOf([String])
  indirect case list(FirebaseShape)
  /// An object of texts, under names that the publisher chooses.
  case texts
  case object([String: FirebaseShape])

  /// The members of `android.notification` that say how it looks and sounds.
  static let looks: [String: FirebaseShape] = [
    "channel_id": .text, "icon": .text, "color": .color, "sound": .text, "click_action": .text, "ticker": .text,
    "sticky": .flag, "local_only": .flag, "event_time": .time, "notification_count": .count,
    "default_sound": .flag, "default_vibrate_timings": .flag, "default_light_settings": .flag,
    "vibrate_timings": .list(.duration), "visibility": .oneOf(["PRIVATE", "PUBLIC", "SECRET"]),
    "proxy": .oneOf(["ALLOW", "DENY", "IF_PRIORITY_LOWERED"]),
    "light_settings": .object([
      "color": .object(["red": .fraction, "green": .fraction, "blue": .fraction, "alpha": .fraction]),
      "light_on_duration": .duration, "light_off_duration": .duration,
    ]),
  ]

  private static let words: [String: FirebaseShape] = [
    "title": .text, "body": .text, "image": .image, "tag": .text, "title_loc_key": .text, "body_loc_key": .text,
    "title_loc_args": .list(.text), "body_loc_args": .list(.text),
    "notification_priority": .oneOf(
      ["PRIORITY_MIN", "PRIORITY_LOW", "PRIORITY_DEFAULT", "PRIORITY_HIGH", "PRIORITY_MAX"]),
  ]

  /// The blocks of a message, by their names.
  package static let blocks: KeyValuePairs<String, FirebaseShape> = [
    "notification": .object(["title": .text, "body": .text, "image": .image]),
    "android": .object([
      "collapse_key": .text, "priority": .oneOf(["normal", "high"]), "ttl": .duration, "data": .texts,
      "restricted_package_name": .text, "direct_boot_ok": .flag, "bandwidth_constrained_ok": .flag,
      "restricted_satellite_ok": .flag, "fcm_options": .object(["analytics_label": .label]),
      "notification": .object(looks.merging(words) { own, _ in own }),
    ]),
    "apns": .object([
      "headers": .texts, "payload": .anyObject, "live_activity_token": .text,
      "fcm_options": .object(["analytics_label": .label, "image": .image]),
    ]),
    "webpush": .object([
      "headers": .texts, "data": .texts, "notification": .anyObject,
      "fcm_options": .object(["analytics_label": .label, "link": .text]),
    ]),
    "fcm_options": .object(["analytics_label": .label]),
  ]

  /// Bytes of one text, and members of one list or object.
  private static let textLimit = 20_000
  private static let memberLimit = 200
  /// Seconds. FCM stores a message for four weeks at most.
  private static let durations = 0.0...2_419_200

  /// The value as FCM is to get it. Members that are null or an empty text are left out.
  package func checked(_ field: Field) throws(Problem) -> JSON {
    switch self {
    case .text: try Self.text(field).json
    case .flag: try field.bool().json
    case .count: try field.int(0...999_999).json
    case .fraction: try field.double(0...1).json
    case .color: try Self.text(field, matching: /#[0-9a-fA-F]{6}/, "must be a colour such as #d32f2f.")
    case .label:
      try Self.text(field, matching: /[a-zA-Z0-9\-_.~%]{1,50}/, "must have 1 to 50 letters, digits and -_.~% alone.")
    case .duration: try Self.duration(field)
    case .time: try field.instant().json
    case .image: try field.webAddress().json
    case .anyObject: try field.object()
    case .oneOf(let names): try Self.choice(field, among: names)
    case .list(let item): .array(try field.list(limit: Self.memberLimit, mayBeEmpty: true).map(item.checked))
    case .texts: try Self.texts(field)
    case .object(let shapes): try Self.object(field, of: shapes)
    }
  }

  /// The seconds of a value such as `3600s`.
  package static func seconds(in duration: JSON?) -> Double? {
    duration?.string?.wholeMatch(of: /([0-9]+(?:\.[0-9]{1,9})?)s/).flatMap { Double($0.1) }
  }

  private static func text(_ field: Field) throws(Problem) -> String {
    try field.string(limit: textLimit, mayBeEmpty: true)
  }

  private static func text(_ field: Field, matching pattern: Regex<Substring>, _ complaint: String) throws(Problem)
    -> JSON
  {
    guard try text(field).wholeMatch(of: pattern) != nil else { throw field.refusal(complaint) }
    return field.json
  }

  private static func duration(_ field: Field) throws(Problem) -> JSON {
    guard let seconds = seconds(in: field.json), durations.contains(seconds) else {
      throw field.refusal("must be seconds as text, such as \"3600s\", and four weeks at most.")
    }
    return field.json
  }

  private static func choice(_ field: Field, among names: [String]) throws(Problem) -> JSON {
    guard let name = names.first(where: { $0.lowercased() == field.json.string?.lowercased() }) else {
      throw field.refusal("must be one of \(names.joined(separator: ", ")).")
    }
    return name.json
  }

  private static func texts(_ field: Field) throws(Problem) -> JSON {
    for entry in try field.entries(limit: memberLimit) {
      _ = try text(entry.field)
    }
    return field.json
  }

  private static func object(_ field: Field, of shapes: [String: FirebaseShape]) throws(Problem) -> JSON {
    var checked: JSON = [:]
    for (name, member) in try field.only(shapes.keys.sorted()).entries(limit: memberLimit) {
      guard member.json != .null, member.json.string != "" else { continue }
      checked[name] = try shapes[name]?.checked(member)
    }
    return checked
  }
}
