import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

extension RawToken {
  /// Tokens of one alert.
  package static let limit = 10_000

  /// Reads an audience that has `tokens`. A token that is given twice counts once.
  static func list(in audience: Field, for type: ApplePushType, in installation: Installation) throws(Problem)
    -> [RawToken]
  {
    let list = try audience.required("tokens")
    guard audience.json.members?.count == 1 else { throw list.refusal("must stand alone.") }
    var seen: [Channel: Set<Bytes?>] = [:]
    var tokens: [RawToken] = []
    for item in try list.list(limit: limit) {
      let token = try RawToken(item, for: type, in: installation)
      let isNew = seen[token.registration.channel, default: []].insert(token.registration.token).inserted
      if isNew { tokens.append(token) }
    }
    return tokens
  }

  private init(_ field: Field, for type: ApplePushType, in installation: Installation) throws(Problem) {
    guard field.json.members != nil else {
      throw field.refusal(#"must be an object, such as {"platform": "apns", "token": "…"}."#)
    }
    try field.only(["platform", "token", "app", "environment"])
    _ = try field.required("token")
    var registration = try Registration(field, in: installation)
    if type.hasOwnTokens, registration.channel.platform != .apns {
      throw field.refusal("is no APNs token, which a push of the type \(type.rawValue) needs.")
    }
    registration.state = .direct
    self.init(registration, namesEnvironment: field["environment"] != nil)
  }
}
