import TocsinModel
import TocsinSupport

/// What an attempt to push came to, in words that all providers share.
package enum Verdict: Equatable, Sendable {
  case accepted
  /// The provider did not act, through no fault of this push. It goes again at once and costs no try.
  case refused
  /// It is worth another try after a while. `inDoubt` if the provider may have taken it.
  case retry(String, inDoubt: Bool = false)
  /// The app was removed from the device, at `since` if the provider says when.
  case gone(String, since: Instant?)
  /// The provider does not know the token, which a wrong environment or topic also causes.
  case unknownToken(String)
  /// The fault is in the message, so its other pushes will fail too.
  case badMessage(String)
  case failed(String)
}

package protocol TransportDelegate: AnyObject {
  func push(_ ticket: UInt64, ended verdict: Verdict)
  /// The free streams or the trouble may have changed.
  func transportChanged()
}

/// One revision in one language, ready for any number of devices.
package protocol PreparedPayload: AnyObject {
  /// Queues a push until the transport's `flush`. False if it was not taken, and no verdict will come.
  /// - Parameters:
  ///   - postscript: A line for this device alone.
  ///   - yields: Whether the provider must not store it, so that it displaces no emergency on an offline phone.
  ///   - ticket: It comes back with the verdict.
  func send(
    to token: ArraySlice<UInt8>, device: Device.ID, postscript: ArraySlice<UInt8>?, yields: Bool, ticket: UInt64
  ) -> Bool
}

/// One channel's way to its provider. It offers capacity and returns verdicts, and it lives on the delivery loop.
package protocol Transport: AnyObject {
  /// It may be held strongly until `close`, which lets go of it.
  var delegate: (any TransportDelegate)? { get set }
  var streamLimit: Int { get }
  var freeStreams: Int { get }
  /// Whether it is worth holding batches for.
  var isAvailable: Bool { get }
  var condition: TransportCondition { get }
  /// Opens its connections and keeps them open from now on.
  func wake()
  func prepare(_ revision: Revision, alertID: String, language: String?) -> any PreparedPayload
  func flush()
  /// Enforces deadlines and reconnects. It is called several times a second.
  func tick()
  /// Ends every open push with a verdict, opens no more connections, and breaks its reference cycles. It can be called
  /// more than once.
  func close()
}

package struct TransportCondition: Sendable {
  package var connections: Int
  /// Why nothing can be sent, with the cure.
  package var trouble: String?
  package var lastError: DatedText?

  package init(connections: Int = 0, trouble: String? = nil, lastError: DatedText? = nil) {
    self.connections = connections
    self.trouble = trouble
    self.lastError = lastError
  }
}

/// An error or a warning, and when it was last seen.
package struct DatedText: Sendable {
  package let text: String
  package let at: Instant

  package init(_ text: String, at: Instant) {
    self.text = text
    self.at = at
  }
}
