import TocsinModel
import TocsinProviderKit
import TocsinStore

/// Texts through a Twilio account.
struct TwilioTexts: TextCarrier {
  /// Seconds. Twilio takes no longer `ValidityPeriod`.
  private static let longestValidity = 36000

  let account: TwilioAccount
  let sender: String
  let passesOnReplies = true
  let warnings: [Warning] = []

  var trial: OutletTrial { account.trial(of: "Twilio, for texts,") }

  func send(_ text: OutgoingText) async -> Handover {
    let fields = [
      ("To", text.recipient), ("From", sender), ("Body", text.body),
      ("StatusCallback", "\(account.ownURL)\(TwilioHooks.textReportPath)/\(text.reportPath)"),
      ("ValidityPeriod", "\(min(text.lifetime, Self.longestValidity))"),
    ]
    return await account.create("Messages", fields)
  }
}
