import TocsinNetworking

package struct Route: Sendable {
  package typealias Handler = @Sendable (RequestContext) async throws -> Response

  /// What sets a route apart on its way to the handler.
  package enum Trait: Sendable {
    /// It can send an alert. The handler takes the rate limit itself, once it knows the priority.
    case publishing
    /// It has an allowance that the caller's other requests cannot use up.
    case callForHelp
    /// It also takes its credential as the password of HTTP Basic, which browsers repeat unasked.
    case basicPassword
  }

  package let method: String
  package let path: String
  package let access: Access
  package let traits: Set<Trait>
  package let handler: Handler

  package init(_ method: String, _ path: String, _ access: Access, traits: Set<Trait> = [], handler: @escaping Handler)
  {
    self.method = method
    self.path = path
    self.access = access
    self.traits = traits
    self.handler = handler
  }
}
