import TocsinModel
import TocsinStore
import TocsinSupport

/// Who may call a route. Every route states it, and it is checked before the handler runs.
package enum Access: Equatable, Sendable {
  /// A credential that comes along must still be a valid one.
  case anyone
  /// Anyone, with any credential ignored and no rate limit: for health checks.
  case probe
  /// The handler sees an unknown credential as none. An app may hold a secret that has since been replaced.
  case newcomer
  /// The role, with no scope. It is the rule for a route that knows nothing of scopes.
  case role(Role)
  /// The role, with or without a scope. The handler keeps to the scope, or shows nothing that a scope is to guard.
  case scoped(Role)
  /// Any role, with or without a scope.
  case staff
  /// An admin, or the key of an app's backend.
  case manager
  /// A program on the same machine, or an admin.
  case localOrAdmin
  /// A device's secret or a session.
  case recipient
  case person
  /// The person that `{id}` names or their caretaker, which `RequestContext.subject` tells inside a transaction.
  case thatPerson(orManager: Bool)
  /// A device's secret wherever a tracker app puts it, which the handler checks.
  case tracker
  /// A provider's signature or a secret in the address, which the handler checks. It has no rate limit, since every
  /// report of a large alert comes from a few addresses.
  case provider
  /// A device's secret.
  case device
  /// The device that `{id}` names. `RequestContext.namedDevice` tells whether it is a manager's to manage.
  case thatDevice(orManager: Bool)

  /// What a caller must have, in words. Nil if nothing.
  package var requirement: String? {
    switch self {
    case .anyone, .probe, .newcomer: nil
    case .role(.admin): "the role admin"
    case .role(let role): "the role \(role), with no scope"
    case .scoped(let role): "the role \(role)"
    case .manager: "the role admin or the key of an app's backend"
    case .staff: "the role responder or publisher"
    case .localOrAdmin: "the role admin, except from the same machine"
    case .recipient: "a device's secret or a session"
    case .person: "a session"
    case .thatPerson(orManager: false): "the session of that person or of their caretaker"
    case .thatPerson(orManager: true):
      "the session of that person or of their caretaker, the role admin or the key of their app's backend"
    case .tracker, .device: "a device's secret"
    case .provider: "the provider's signature or secret"
    case .thatDevice(orManager: false): "that device's secret"
    case .thatDevice(orManager: true): "that device's secret, the role admin or the key of its app's backend"
    }
  }

  package func check(_ request: RequestContext) throws(Problem) {
    guard !allows(request), let requirement else { return }
    if let signIn = request.caller.signIn, signIn.areRolesLocked, isForRoles { throw Self.lockedOut(signIn.person) }
    if case .role(let role) = self, request.caller.has(role) {
      throw .outOfScope("This is for the whole installation, and you have a scope.")
    }
    guard case .anonymous = request.caller else { throw .forbidden("This needs \(requirement).") }
    throw Problem(status: 401, code: "unauthenticated", "This needs \(requirement). Send `Authorization: Bearer …`.")
  }

  private var isForRoles: Bool {
    switch self {
    case .role, .scoped, .staff, .manager, .localOrAdmin, .thatDevice(orManager: true): true
    default: false
    }
  }

  private static func lockedOut(_ person: Person) -> Problem {
    let cure =
      person.hasSecondFactor
      ? "Give a code to POST /v1/second-factor/codes, or sign in again." : "Set one up with POST /v1/second-factor."
    return .forbidden("Your role works only with a second factor. \(cure)", code: "second_factor_required")
  }

  private func allows(_ request: RequestContext) -> Bool {
    let caller = request.caller
    switch self {
    case .anyone, .probe, .newcomer, .tracker, .provider: return true
    case .device: return caller.device != nil
    case .role(let role): return caller.has(role) && caller.grant.scope == nil
    case .scoped(let role): return caller.has(role)
    case .manager: return caller.isManager
    case .staff: return caller.has(.responder) || caller.has(.publisher)
    case .localOrAdmin: return request.isLocal || caller.has(.admin)
    case .recipient: return caller.respondent != nil
    case .person: return caller.signIn != nil
    case .thatPerson(let orManager): return caller.signIn != nil || (orManager && caller.isManager)
    case .thatDevice(let orManager):
      guard let device = caller.device else { return orManager && caller.isManager }
      return device.id == (try? request.id(of: Device.self))
    }
  }
}
