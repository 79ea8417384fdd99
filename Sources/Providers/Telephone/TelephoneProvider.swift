import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinProviderKit
import TocsinStore
import TocsinSupport

/// Texts through Kannel or Twilio, calls through Twilio, and all that comes back by them.
package struct TelephoneProvider: Provider {
  package static let migrations = [Migration.numberCodes]
  package static let settingKeys = TextSettings.keys + CallSettings.keys

  /// Nil on a server that sends no texts, or makes no calls.
  private let texts: TextSettings?
  private let calls: CallSettings?

  package init(_ settings: Settings) throws(Problem) {
    texts = try settings.root["sms"].read { section throws(Problem) in try TextSettings(section, in: settings) }
    calls = try settings.root["voice"].read { section throws(Problem) in try CallSettings(section, in: settings) }
  }

  package func outlets(clock: any TimeSource) -> [any OutletTransport] {
    var transports: [any OutletTransport] = []
    if let texts { transports.append(TextTransport(settings: texts, clock: clock)) }
    if let calls { transports.append(CallTransport(settings: calls)) }
    return transports
  }

  package var routes: [Route] {
    TwilioHooks(texts: texts, calls: calls).all + KannelHooks(texts: texts).all + NumberVerification(texts: texts).all
  }

  package var observers: [Observer] {
    guard let texts else { return [] }
    let cost = Observer(of: CostWanted.self) { event, _ in
      event.way == .sms ? event.copy.shortMessage(canReply: texts.takesReplies).segments.count : nil
    }
    return [cost]
  }

  package var pruners: [Pruner] {
    let codes = Pruner("codes for telephone numbers") { transaction in
      try transaction.numberCodes.prune()
      return false
    }
    return [codes]
  }

  // MARK: Status

  private struct DailyUse: Encodable {
    let usedToday: Int
    let dailyLimit: Int
  }

  package func status(in transaction: AppTransaction?) throws -> PluginStatus {
    var members: [String: Merged] = [:]
    var warnings = texts?.carrier.warnings ?? []
    var waiting: [Metric.Sample] = []
    for (way, name, isSetUp) in [(ContactWay.sms, "Texting", texts != nil), (.voice, "Calling", calls != nil)] {
      let status = try transaction?.outgoing.status(of: way.outlet)
      var answer = OutletAnswer(status)
      if !isSetUp { answer.state = "off" }
      if way == .sms, let trouble = texts?.carrier.warnings.first {
        answer.state = "failing"
        answer.error = trouble.text
      }
      members[way.rawValue] = Merged(answer)
      warnings += status?.warnings(code: way.rawValue, name: name) ?? []
      if let status { waiting.append(Metric.Sample(status.waiting, ["way": way.rawValue])) }

      guard let transaction, let meter = try OutletMeter(of: way.outlet, in: transaction) else { continue }
      let use = DailyUse(usedToday: meter.usedToday, dailyLimit: meter.tariff.dailyLimit)
      members[way.rawValue] = Merged(answer, use)
      warnings += try Self.gaps(in: way, named: name, meter: meter)
    }
    let metric = Metric("telephone_queued", help: "Texts and calls in the queue.", waiting)
    return PluginStatus(members, warnings: warnings, metrics: [metric])
  }

  private static func gaps(in way: ContactWay, named name: String, meter: OutletMeter) throws -> [Warning] {
    var gaps: [Warning] = []
    if meter.room(for: .whole) == 0 {
      let text = "`\(way).daily_limit` is used up. Until midnight UTC, only priorities 4 and 5 to a roster go that way."
      gaps.append(.gap("\(way)_limit_reached", text))
    }
    let overdue = try meter.transaction.messageReports.overdueCount(on: way.outlet)
    if overdue > 0 {
      let text = """
        \(name) has had no report of its last messages: \(overdue.grouped). They may not have arrived, and answers may be \
        lost too. Check that the provider can reach this server at `public_url`.
        """
      gaps.append(.gap("\(way)_unreported", text))
    }
    return gaps
  }
}
