import Alerts
import TocsinFormats
import TocsinSupport

package enum Role: String, CaseIterable, Sendable, JSONRepresentable {
  case admin, publisher, responder
}

/// What a key or a person may do.
package struct Grant: Sendable, Equatable {
  package var roles: [Role]
  package var maxPriority: Priority

  package init(roles: [Role], maxPriority: Priority = .emergency) {
    (self.roles, self.maxPriority) = (roles, maxPriority)
  }

  /// Reads `roles` and `max_priority`.
  package init(_ fields: Field, mayBeEmpty: Bool = false) throws(Problem) {
    let named = try fields.required("roles").list(limit: 10, mayBeEmpty: mayBeEmpty)
      .map { role throws(Problem) in try role.choice(Role.self) }
    self.init(
      roles: Role.allCases.filter(named.contains),
      maxPriority: try fields["max_priority"].read(Priority.init) ?? .emergency)
  }

  init(storedRoles: String, maxPriority: Int) {
    self.init(
      roles: storedRoles.split(separator: ",").compactMap { Role(rawValue: String($0)) },
      maxPriority: Priority(clamping: maxPriority))
  }

  var storedRoles: String { roles.map(\.rawValue).joined(separator: ",") }

  /// An admin holds every role.
  package func allows(_ role: Role) -> Bool { roles.contains(role) || roles.contains(.admin) }
}
