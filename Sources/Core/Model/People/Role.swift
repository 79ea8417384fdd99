package enum Role: String, CaseIterable, Sendable {
  case admin, publisher, responder
}

/// What a key or a person may do.
package struct Grant: Sendable, Equatable {
  package var roles: [Role]
  package var maxPriority: Priority

  package static let nothing = Grant(roles: [], maxPriority: .background)

  package init(roles: [Role], maxPriority: Priority = .emergency) {
    self.roles = roles
    self.maxPriority = maxPriority
  }

  /// An admin holds every role.
  package func allows(_ role: Role) -> Bool {
    roles.contains(role) || roles.contains(.admin)
  }
}
