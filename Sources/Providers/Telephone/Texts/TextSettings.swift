import TocsinFeatureKit
import TocsinFormats
import TocsinStore
import TocsinSupport
import TocsinTelephony

/// The section `sms`.
struct TextSettings: Sendable {
  static let keys =
    Settings.keys(["from", "per_second", "daily_limit", "allowed_countries"], under: "sms")
    + Settings.keys(TwilioAccount.keys, under: "sms.twilio") + Settings.keys(Kannel.keys, under: "sms.kannel")

  private static let usualDailyLimit = 5000

  let carrier: any TextCarrier
  /// Its units are segments.
  let tariff: Tariff
  let homeRegion: PhoneRegion?
  /// Whether an answer to a text gets back to Tocsin. Nobody can answer a sender that is a name.
  let takesReplies: Bool
  private let allowedRegions: [PhoneRegion]

  init(_ section: Field, in settings: Settings) throws(Problem) {
    let sender = try section.required("from").sender(in: settings.phoneRegion)
    switch (section["twilio"], section["kannel"]) {
    case (let twilio?, nil): carrier = TwilioTexts(account: try TwilioAccount(twilio, in: settings), sender: sender)
    case (nil, let kannel?): carrier = try Kannel(kannel, sender: sender, in: settings)
    default: throw section.refusal("needs one of `twilio` and `kannel`.")
    }
    tariff = try Tariff(section, usualDailyLimit: Self.usualDailyLimit)
    homeRegion = settings.phoneRegion
    takesReplies = carrier.passesOnReplies && !sender.contains(where: \.isLetter)

    let chosen = try section["allowed_countries"]?.list(limit: 250, mayBeEmpty: true).map(PhoneRegion.init)
    let own = homeRegion ?? PhoneNumber.Facts(of: sender, in: nil)?.region
    allowedRegions = chosen ?? [own].compactMap { $0 }
  }

  /// Why no text may go to a number that no roster vouches for. Nil if one may.
  func objection(to facts: PhoneNumber.Facts) -> String? {
    guard !facts.isPremiumRate else { return "That is a premium-rate number." }
    guard facts.region.map(allowedRegions.contains) != true else { return nil }
    let countries = allowedRegions.map(\.description).joined(separator: ", ").nonEmpty ?? "no country"
    return "This server texts only numbers of \(countries). Its operator can change `sms.allowed_countries`."
  }
}

extension Tariff {
  /// The usual pace is that of a number which its carrier has given no higher one.
  init(_ section: Field, usualDailyLimit: Int) throws(Problem) {
    try self.init(
      perSecond: section["per_second"]?.double(0.01...10_000) ?? 1,
      dailyLimit: section["daily_limit"]?.int(0...100_000_000) ?? usualDailyLimit)
  }

  /// Enough requests at once to keep the pace while the provider takes half a second for each.
  var concurrency: Int { Int(perSecond / 2).clamped(to: 4...100) }
}

extension Field {
  /// A whole number, or else a short code or a name as it is written.
  func sender(in home: PhoneRegion?) throws(Problem) -> String {
    let text = try stringOrDigits(limit: 40).trimmed
    guard !text.contains(where: \.isLetter) else { return text }
    return PhoneNumber.Facts(of: text, in: home)?.number.description ?? text
  }
}
