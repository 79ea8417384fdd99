import TocsinModel
import TocsinSupport

/// Who may call a route. Every route states it, and it is checked before the handler runs.
package enum Access: Equatable, Sendable {
  /// A credential that comes along must still be a valid one.
  case anyone
  /// Anyone, with any credential ignored and no rate limit: for health checks.
  case probe
  /// The handler sees an unknown credential as none. An app may hold a secret that has since been replaced.
  case newcomer
  case role(Role)
  /// Any role.
  case staff
  /// A program on the same machine, or an admin.
  case localOrAdmin
  /// A device's secret or a session.
  case recipient
  case person
  /// The person that `{id}` names or their caretaker, which `RequestContext.subject` tells inside a transaction.
  case thatPerson(orAdmin: Bool)
  /// A device's secret wherever a tracker app puts it, which the handler checks.
  case tracker
  /// The device that `{id}` names.
  case thatDevice(orAdmin: Bool)

  /// What a caller must have, in words. Nil if nothing.
  package var requirement: String? {
    switch self {
    case .anyone, .probe, .newcomer: nil
    case .role(let role): "the role \(role)"
    case .staff: "the role responder or publisher"
    case .localOrAdmin: "the role admin, except from the same machine"
    case .recipient: "a device's secret or a session"
    case .person: "a session"
    case .thatPerson(orAdmin: false): "the session of that person or of their caretaker"
    case .thatPerson(orAdmin: true): "the session of that person or of their caretaker, or the role admin"
    case .tracker: "a device's secret"
    case .thatDevice(orAdmin: false): "that device's secret"
    case .thatDevice(orAdmin: true): "that device's secret or the role admin"
    }
  }

  package func check(_ request: RequestContext) throws(Problem) {
    guard !allows(request), let requirement else { return }
    guard case .anonymous = request.caller else { throw .forbidden("This needs \(requirement).") }
    throw Problem(status: 401, code: "unauthenticated", "This needs \(requirement). Send `Authorization: Bearer …`.")
  }

  private func allows(_ request: RequestContext) -> Bool {
    let caller = request.caller
    switch self {
    case .anyone, .probe, .newcomer, .tracker: return true
    case .role(let role): return caller.has(role)
    case .staff: return caller.has(.responder) || caller.has(.publisher)
    case .localOrAdmin: return request.isLocal || caller.has(.admin)
    case .recipient: return caller.respondent != nil
    case .person: return caller.signIn != nil
    case .thatPerson(let orAdmin): return caller.signIn != nil || (orAdmin && caller.has(.admin))
    case .thatDevice(let orAdmin):
      guard let device = caller.device else { return orAdmin && caller.has(.admin) }
      return device.id == (try? request.id(of: Device.self))
    }
  }
}
