import TocsinNetworking

package struct Route: Sendable {
  package typealias Handler = @Sendable (RequestContext) async throws -> Response

  /// What sets a route apart on its way to the handler. All but the last two make it urgent.
  package enum Trait: Sendable {
    /// It can send an alert. The handler takes the rate limit itself, once it knows the priority.
    case publishing
    /// It has an allowance that the caller's other requests cannot use up.
    case callForHelp
    /// It opens a session. It has an allowance that the other requests of its address cannot use up.
    case signIn
    /// It can raise an alarm, as a patient's fix can, or it shows whether the server works.
    case watchful
    /// It also takes its credential as the password of HTTP Basic, which browsers repeat unasked.
    case basicPassword
    /// A page of one of the operator's own sites needs it to register a browser.
    case forOwnSites
  }

  package let method: String
  package let path: String
  package let access: Access
  package let traits: Set<Trait>
  /// Nil if each request gets an answer of its own.
  package let sharing: Sharing?
  package let handler: Handler
  /// Whether its credential, its handler and its reads wait behind no ordinary request.
  package let isUrgent: Bool

  package init(
    _ method: String, _ path: String, _ access: Access, traits: Set<Trait> = [], sharing: Sharing? = nil,
    handler: @escaping Handler
  ) {
    self.method = method
    self.path = path
    self.access = access
    self.traits = traits
    self.sharing = sharing
    self.handler = handler
    isUrgent = traits.contains { $0 != .basicPassword && $0 != .forOwnSites }
  }

  package var hasOwnAllowance: Bool { traits.contains(.callForHelp) || traits.contains(.signIn) }

  /// Whether a page on an origin in `registration.origins` may call it: it registers a device, or is one of a device's own.
  package var isOpenToOwnSites: Bool {
    switch access {
    case .device, .thatDevice, .recipient: true
    default: traits.contains(.forOwnSites)
    }
  }

  /// Whether a caller with no credential is not charged: it gets what anyone may read, or is told to sign in.
  package var isFreeReading: Bool { method == "GET" && (access != .newcomer || sharing != nil) }
}
