import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinProviderKit
import TocsinStore
import TocsinSupport

/// The section `voice`.
struct CallSettings: Sendable {
  static let keys =
    Settings.keys(["from", "per_second", "daily_limit"], under: "voice")
    + Settings.keys(TwilioAccount.keys, under: "voice.twilio")

  private static let usualDailyLimit = 1000

  let account: TwilioAccount
  let sender: String
  /// Its units are calls.
  let tariff: Tariff

  init(_ section: Field, in settings: Settings) throws(Problem) {
    sender = try section.required("from").sender(in: settings.phoneRegion)
    account = try TwilioAccount(section.required("twilio"), in: settings)
    tariff = try Tariff(section, usualDailyLimit: Self.usualDailyLimit)
  }
}

/// Has Twilio make the queued calls.
struct CallTransport: OutletTransport {
  /// Seconds for which a telephone rings.
  private static let ringingTime = 30

  let settings: CallSettings
  let outlet = ContactWay.voice.outlet
  let timeout = Double(TextTransport.requestTimeout)
  let longestWaitAfterRefusal = 60.0

  var concurrency: Int { settings.tariff.concurrency }
  var tariff: Tariff? { settings.tariff }
  var trial: OutletTrial? { settings.account.trial(of: "Twilio, for calls,") }

  func prepare(_ message: inout OutgoingMessage, in transaction: AppTransaction) throws {
    guard let copy = message.copy else { return }
    let keyURL = url(TwilioHooks.keyPath, for: message)
    message.body = CallScript(language: copy.language).announce(copy, keysTo: keyURL)
  }

  func send(_ message: OutgoingMessage) async -> Handover {
    let fields = [
      ("To", message.address ?? ""), ("From", settings.sender), ("Twiml", message.body),
      ("StatusCallback", url(TwilioHooks.callReportPath, for: message)), ("MachineDetection", "Enable"),
      ("Timeout", "\(Self.ringingTime)"),
    ]
    return await settings.account.create("Calls", fields)
  }

  private func url(_ path: String, for message: OutgoingMessage) -> String {
    "\(settings.account.ownURL)\(path)/\(message.reportPath ?? "")"
  }
}
