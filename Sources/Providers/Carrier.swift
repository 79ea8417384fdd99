import Alerts
import TocsinSupport

/// What an attempt to push came to, in words that all providers share.
package enum Verdict: Equatable, Sendable {
  case accepted
  /// The provider did not act, through no fault of this push. It goes again at once and costs no try.
  case refused
  /// Worth another try after a while. `inDoubt` if the provider may have taken it.
  case retry(String, inDoubt: Bool = false)
  /// The app was removed from the device, at `since` if the provider says when.
  case gone(String, since: Instant?)
  /// The provider does not know the token, which a wrong environment or topic also causes.
  case unknownToken(String)
  /// The fault is in the message, so its other pushes will fail too.
  case badMessage(String)
  case failed(String)
}

package protocol CarrierDelegate: AnyObject {
  func push(_ ticket: UInt64, ended verdict: Verdict)
  /// The free streams or the trouble may have changed.
  func carrierChanged()
}

/// One revision in one language, ready for any number of devices.
package protocol Parcel: AnyObject {
  /// Queues a push until the carrier's `flush`. False if it was not taken, and no verdict will come.
  /// - Parameters:
  ///   - postscript: A line for this device alone.
  ///   - yields: Whether the provider must not store it, so that it displaces no emergency on an offline phone.
  func send(to token: ArraySlice<UInt8>, device: Int64, postscript: ArraySlice<UInt8>?, yields: Bool, ticket: UInt64)
    -> Bool
}

/// One channel's way to its provider. It offers capacity and returns verdicts, and it lives on the delivery loop.
package protocol Carrier: AnyObject {
  var delegate: (any CarrierDelegate)? { get set }
  var streamLimit: Int { get }
  var freeStreams: Int { get }
  /// Whether it is worth holding batches for.
  var isAvailable: Bool { get }
  var condition: CarrierCondition { get }

  /// Opens its connections and keeps them open from now on.
  func wake()
  func parcel(for revision: Revision, alertID: String, language: String?) -> any Parcel
  func flush()
  /// Enforces deadlines and reconnects. It is called several times a second.
  func tick()
  /// Ends every open push with a verdict, and opens no more connections.
  func close()
}

package struct CarrierCondition: Sendable {
  package var connections = 0
  /// Why nothing can be sent, with the cure.
  package var trouble: String?
  package var lastError: (text: String, at: Instant)?

  package init(connections: Int = 0, trouble: String? = nil, lastError: (text: String, at: Instant)? = nil) {
    (self.connections, self.trouble, self.lastError) = (connections, trouble, lastError)
  }
}

/// A parcel for a provider that has no id for each push.
final class PlainParcel: Parcel {
  typealias Post = (_ token: ArraySlice<UInt8>, _ postscript: ArraySlice<UInt8>?, _ yields: Bool, _ ticket: UInt64) ->
    Bool

  private let post: Post

  init(_ post: @escaping Post) { self.post = post }

  func send(to token: ArraySlice<UInt8>, device: Int64, postscript: ArraySlice<UInt8>?, yields: Bool, ticket: UInt64)
    -> Bool
  {
    post(token, postscript, yields, ticket)
  }
}
