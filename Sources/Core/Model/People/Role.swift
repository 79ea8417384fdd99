import TocsinSupport

package enum Role: String, CaseIterable, Sendable {
  case admin, publisher, responder
}

/// What a key or a person may do.
package struct Grant: Sendable, Equatable {
  package var roles: [Role]
  package var maxPriority: Priority
  /// Nil for the whole installation.
  package var scope: AccessScope?
  /// Only a key's grant ends by itself.
  package var expiresAt: Instant?

  package static let nothing = Grant(roles: [], maxPriority: .background)

  package init(roles: [Role], maxPriority: Priority = .emergency, scope: AccessScope? = nil) {
    self.roles = roles
    self.maxPriority = maxPriority
    self.scope = scope
  }

  package func hasExpired(at now: Instant) -> Bool {
    expiresAt.map { $0 <= now } ?? false
  }

  /// An admin holds every role.
  package func allows(_ role: Role) -> Bool {
    roles.contains(role) || roles.contains(.admin)
  }
}
