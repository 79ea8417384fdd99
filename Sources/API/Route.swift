import Alerts
import People
import TocsinNetworking
import TocsinSupport

/// Whose credential came with a request.
package enum Caller: Sendable {
  case anonymous
  case key(APIKey)
  case device(Device)
  case person(SignIn)

  package var signIn: SignIn? { if case .person(let signIn) = self { signIn } else { nil } }
  /// The person who signed in, or whose device it is.
  package var person: Int64? { signIn?.person.id ?? device?.person }

  package var device: Device? { if case .device(let device) = self { device } else { nil } }
  package var grant: Grant? { if case .key(let key) = self { key.grant } else { signIn?.person.grant } }

  package func has(_ role: Role) -> Bool { grant?.allows(role) ?? false }
}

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
  /// The person that `{id}` names or their caretaker, which `Books.subject` tells inside the handler's transaction.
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
    case .thatPerson(let orAdmin):
      "the session of that person or of their caretaker\(orAdmin ? ", or the role admin" : "")"
    case .tracker: "a device's secret"
    case .thatDevice(let orAdmin): "that device's secret\(orAdmin ? " or the role admin" : "")"
    }
  }

  package func check(_ call: Call) throws(Problem) {
    let caller = call.caller
    let isAllowed =
      switch self {
      case .anyone, .probe, .newcomer, .tracker: true
      case .role(let role): caller.has(role)
      case .staff: caller.has(.responder) || caller.has(.publisher)
      case .localOrAdmin: call.isLocal || caller.has(.admin)
      case .recipient: caller.device != nil || caller.signIn != nil
      case .person: caller.signIn != nil
      case .thatPerson(let orAdmin): caller.signIn != nil || (orAdmin && caller.has(.admin))
      case .thatDevice(let orAdmin):
        caller.device.map { $0.id == (try? call.id(.device)) } ?? (orAdmin && caller.has(.admin))
      }
    guard !isAllowed, let needed = requirement else { return }
    guard case .anonymous = caller else { throw .forbidden("This needs \(needed).") }
    throw Problem(status: 401, code: "unauthenticated", "This needs \(needed). Send `Authorization: Bearer …`.")
  }
}

package struct Route: Sendable {
  package let method: String
  package let path: String
  package let access: Access
  /// Whether it can send an alert. The handler then takes the rate limit itself, once it knows the priority.
  package let isPublishing: Bool
  /// Whether it calls for help, and so has an allowance that the caller's other requests cannot use up.
  package var isCallForHelp = false
  package let handler: @Sendable (Call) async throws -> Response

  package init(
    _ method: String, _ path: String, _ access: Access, isPublishing: Bool = false, isCallForHelp: Bool = false,
    handler: @escaping @Sendable (Call) async throws -> Response
  ) {
    (self.method, self.path, self.access, self.isPublishing, self.handler) = (
      method, path, access, isPublishing, handler
    )
    self.isCallForHelp = isCallForHelp
  }
}
