import TocsinModel
import TocsinOutbound
import TocsinProviderKit
import TocsinStore
import TocsinSupport
import TocsinTelephony

/// Takes texts to the mobile network.
protocol TextCarrier: Sendable {
  /// Whether it is set up to pass on what people answer.
  var passesOnReplies: Bool { get }
  /// What its answers have shown to be wrong, although it takes the texts.
  var warnings: [Warning] { get }
  var trial: OutletTrial { get }
  func send(_ text: OutgoingText) async -> Handover
}

/// One try of one text.
struct OutgoingText: Sendable {
  let recipient: String
  let body: String
  /// The same on every try.
  let id: String
  /// Names this try in the address to which the carrier reports.
  let reportPath: String
  /// Seconds after which the network is to give it up.
  let lifetime: Int
}
