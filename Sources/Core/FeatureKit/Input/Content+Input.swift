import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

extension Content {
  /// The members of a new alert that this reads.
  static let fields =
    Rewording.fields + [
      "data", "drill", "email", "reach", "check_in", "nearest", "localization", "apns", "fcm",
    ]
  /// The keys of `data` that stand beside it in a push to APNs.
  package static let keysBesideData = ["aps", "tocsin"]
  private static let keysOfFirebase = ["from", "message_type", "notification", "collapse_key"] + keysForShowingApp
  /// The keys under which an Android app that shows its pushes itself gets their words and their looks.
  package static let keysForShowingApp = ["tocsin_title", "tocsin_body", "tocsin_notification"]

  /// Reads the fields of a new alert.
  package init(_ fields: Field) throws(Problem) {
    let apple = try fields["apns"].read(AppleOptions.init) ?? AppleOptions()
    if apple.pushType == .alert { _ = try fields.required("body") }
    self = try Rewording(fields).applied(to: Content(Text(body: "")))
    self.apple = apple
    firebase = try fields["fcm"].read(FirebaseOptions.init) ?? FirebaseOptions()
    localization = try fields["localization"].read(Localization.init)
    isDrill = try fields["drill"]?.bool() ?? false
    isMailed = try fields["email"]?.bool() ?? false
    reach = try fields["reach"].read(LadderStep.list) ?? []
    asksCheckIn = try fields["check_in"]?.bool() ?? false
    nearest = try fields["nearest"].read(PlaceKind.name)
    data = try fields["data"].read(data) ?? [:]
    try checkPartsAgree()
    try checkFitsPush()
  }

  /// Whether FCM, or Tocsin in a message to FCM, has a use of its own for that key of the data.
  package static func isReservedByFirebase(_ key: String) -> Bool {
    keysOfFirebase.contains(key) || key.hasPrefix("google") || key.hasPrefix("gcm")
  }

  private func data(_ field: Field) throws(Problem) -> JSON {
    let mayGoToFirebase = !apple.pushType.hasOwnTokens
    for (name, entry) in try field.entries(limit: 200) {
      guard Self.keysBesideData.contains(name) || (mayGoToFirebase && Self.isReservedByFirebase(name)) else { continue }
      throw entry.refusal("is a key that Tocsin or a provider reserves. Rename it.")
    }
    let size = field.json.bytes.count
    guard size <= Self.uncutLimit else {
      throw field.refusal("has \(size.grouped) bytes as JSON. Shorten it to \(Self.uncutLimit.grouped).")
    }
    return field.json
  }

  /// Refuses a part that another would keep from being shown.
  private func checkPartsAgree() throws(Problem) {
    if apple.isBackground, !reach.isEmpty {
      throw .invalid("`reach` cannot follow a background push, which says nothing.")
    }
    if apple.pushType != .alert {
      let shownParts: KeyValuePairs = [
        "image": image != nil, "actions": !actions.isEmpty, "fcm.notification": firebase.notification != [:],
        "localization": localization != nil && apple.pushType != .liveActivity,
      ]
      try Self.refuse(anyOf: shownParts, because: "is not shown in a push of the type \(apple.pushType.rawValue).")
    }
    if apple.pushType.hasOwnTokens {
      let readersParts: KeyValuePairs = [
        "reach": !reach.isEmpty, "email": isMailed, "check_in": asksCheckIn, "nearest": nearest != nil,
        "fcm": firebase != FirebaseOptions(),
      ]
      try Self.refuse(anyOf: readersParts, because: "does not go with a push of the type \(apple.pushType.rawValue).")
    }
    if localization != nil {
      let addedWords: KeyValuePairs = ["drill": isDrill, "check_in": asksCheckIn, "nearest": nearest != nil]
      try Self.refuse(anyOf: addedWords, because: "adds words that a phone would not show beside `localization`.")
    }
  }

  private static func refuse(anyOf parts: KeyValuePairs<String, Bool>, because reason: String) throws(Problem) {
    guard let given = parts.first(where: \.value) else { return }
    throw .invalid("`\(given.key)` \(reason)", code: "invalid_field")
  }
}
