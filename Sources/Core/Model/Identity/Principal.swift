import TocsinSupport

/// Whoever does something: a person, a key, a device or Tocsin itself.
package struct Principal: Sendable, Equatable {
  package enum Kind: Sendable, Equatable {
    case person(Person.ID)
    /// A program, such as a fire panel.
    case key
    /// Tocsin itself, also when it acts for a feed.
    case system
    /// A device, or a caller with no credential.
    case other
  }

  package let kind: Kind
  /// Lasting and unique, such as `key:…`. The audit log stores it.
  package let id: String
  package let name: String
  package let grant: Grant

  package init(_ kind: Kind, id: String, name: String, grant: Grant) {
    self.kind = kind
    self.id = id
    self.name = name
    self.grant = grant
  }

  package static let system = Principal.system(id: "tocsin", name: "Tocsin")

  /// Tocsin itself under another name, such as that of a feed.
  package static func system(id: String, name: String) -> Principal {
    Principal(.system, id: id, name: name, grant: Grant(roles: [.publisher]))
  }

  package var person: Person.ID? {
    guard case .person(let id) = kind else { return nil }
    return id
  }

  package var maxPriority: Priority { grant.maxPriority }

  package func checkMayUse(_ priority: Priority) throws(Problem) {
    guard priority > maxPriority else { return }
    throw .forbidden(
      "The alert's `priority` is \(priority.rawValue), and yours may be \(maxPriority.rawValue) at most. Ask an admin.",
      code: "priority_too_high")
  }
}
