import TocsinModel
import TocsinProviderKit
import TocsinStore
import TocsinSupport
import TocsinTelephony

/// Hands queued texts to the carrier.
struct TextTransport: OutletTransport {
  /// Seconds that one request to a carrier may take.
  static let requestTimeout = 15

  let settings: TextSettings
  let clock: any TimeSource
  let outlet = ContactWay.sms.outlet
  let timeout = Double(Self.requestTimeout)
  let longestWaitAfterRefusal = 60.0

  var concurrency: Int { settings.tariff.concurrency }
  var tariff: Tariff? { settings.tariff }
  var trial: OutletTrial? { settings.carrier.trial }

  func prepare(_ message: inout OutgoingMessage, in transaction: AppTransaction) throws {
    if let copy = message.copy {
      message.body = copy.shortMessage(canReply: settings.takesReplies).segments.joined()
    } else if message.allowance == .whole {
      message.allowance = .half
    }
    if message.purpose == NumberCodeStore.purpose, let person = message.person {
      message.body = try transaction.numberCodes.issue(to: person) + " " + message.body
    }
    message.cost = SegmentedText(message.body).segments.count
  }

  func send(_ message: OutgoingMessage) async -> Handover {
    let text = OutgoingText(
      recipient: message.address ?? "", body: message.body, id: message.messageID,
      reportPath: message.reportPath ?? "", lifetime: max(1, Int(message.expiresAt.seconds(since: clock.now))))
    return await settings.carrier.send(text)
  }
}
