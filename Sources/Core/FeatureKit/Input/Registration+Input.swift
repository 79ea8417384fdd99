import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

extension Registration {
  /// The members that every platform takes. A platform can add the `fieldName` of its addresses.
  package static let fields = ["app", "platform", "token", "environment", "language", "topics"]

  /// - Parameter usual: The platform of a registration that names none.
  package init(_ fields: Field, in installation: Installation, assuming usual: Platform? = nil) throws(Problem) {
    let platform: Platform
    if let usual, fields["platform"] == nil {
      platform = usual
    } else {
      platform = try installation.platform(named: fields.required("platform"))
    }
    let channel = try installation.channel(for: platform, in: fields)
    var token: Bytes?
    if let format = installation.addressFormat(of: platform) {
      token = try format.read(fields["token"].orElse(try fields.required(format.fieldName)), for: channel)
    } else if let given = fields["token"] {
      throw given.refusal("must be left out for a tracker.")
    }
    self.init(channel: channel, token: token)
    language = try fields["language"].read(Language.tag)
    topics = try fields["topics"].read { field throws(Problem) in try Topic.names(field, mayBeEmpty: true) }
  }
}

extension Installation {
  package func app(named field: Field) throws(Problem) -> String {
    let name = try field.string(limit: 100)
    guard channels.contains(where: { $0.app == name }) else {
      throw field.refusal("names \(name.quoted), which is not an app here: \(apps.joined(separator: ", ")).")
    }
    return name
  }

  fileprivate func platform(named field: Field) throws(Problem) -> Platform {
    let known = options.addressFormats.map(\.platform) + [.tracker]
    let name = field.isTextual ? field.json.string?.trimmed.lowercased() : field.json.string
    guard let platform = known.first(where: { $0.rawValue == name }) else {
      throw field.refusal("must be one of \(known.map(\.rawValue).joined(separator: ", ")).")
    }
    return platform
  }

  /// The channel that the `app` and `environment` of `fields` choose.
  package func channel(for platform: Platform, in fields: Field) throws(Problem) -> Channel {
    let app = try chosenApp(in: fields)
    let hasEnvironments = addressFormat(of: platform)?.hasEnvironments ?? false
    let environment = hasEnvironments ? try fields["environment"]?.choice(Environment.self) : nil
    let candidates = channels.filter { $0.app == app && $0.platform == platform }
    guard let match = candidates.first(where: { environment == nil ? $0.isDefault : $0.environment == environment })
    else {
      throw .invalid("`platform` is \(platform), and the app \(app.quoted) is not set up for it.", code: "no_provider")
    }
    return match
  }

  /// With one app, `app` can be left out.
  private func chosenApp(in fields: Field) throws(Problem) -> String {
    if let only = channels.first?.app, only == channels.last?.app, fields["app"] == nil { return only }
    return try app(named: fields.required("app"))
  }
}
