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

  package init(_ key: APIKey, ids: PublicIDs) {
    self.init(.key, id: Self.id(ofKey: key.id, ids: ids), name: key.name, grant: key.grant)
  }

  /// - Parameter grant: What the person may do here, if that is less than their roles allow.
  package init(_ person: Person, grant: Grant? = nil, ids: PublicIDs) {
    self.init(.person(person.id), id: Self.id(of: person.id, ids: ids), name: person.name, grant: grant ?? person.grant)
  }

  /// - Parameter key: Nil for the key in `admin_key_file`.
  package static func id(ofKey key: APIKey.ID?, ids: PublicIDs) -> String {
    "key:" + (key.map { ids.text($0) } ?? "admin")
  }

  package static func id(of person: Person.ID, ids: PublicIDs) -> String { "person:" + ids.text(person) }

  package static let anonymous = Principal(.other, id: "anonymous", name: "anonymous", grant: .nothing)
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

  /// - Parameter subject: What the refusal calls the priority.
  package func checkMayUse(_ priority: Priority, as subject: String = "The alert's `priority`") throws(Problem) {
    guard priority > maxPriority else { return }
    throw .forbidden(
      "\(subject) is \(priority.rawValue), and yours may be \(maxPriority.rawValue) at most. Ask an admin.",
      code: "priority_too_high")
  }
}
