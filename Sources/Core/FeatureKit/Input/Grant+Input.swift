import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

extension Grant {
  package static let fields = ["roles", "max_priority", "scope"]

  package init(_ fields: Field, in installation: Installation, mayBeEmpty: Bool = false) throws(Problem) {
    let items = try fields.required("roles").list(limit: 10, mayBeEmpty: mayBeEmpty)
    let named = try items.map { item throws(Problem) in try item.choice(Role.self) }
    let maxPriority = try fields["max_priority"].read(Priority.init) ?? .emergency
    self.init(roles: Role.allCases.filter(named.contains), maxPriority: maxPriority)
    guard let field = fields["scope"] else { return }
    guard !roles.contains(.admin) else { throw field.refusal("cannot confine an admin, who could take it off again.") }
    scope = try AccessScope(field, in: installation)
  }
}

extension AccessScope {
  fileprivate init(_ field: Field, in installation: Installation) throws(Problem) {
    try field.only(["apps", "topics", "zones"])
    // A null is what a program sends for a list that it failed to fill, and must not widen the scope.
    guard field.json == field.json.compacted else {
      throw field.refusal("has a null. Give it a value or leave it out.")
    }
    let apps = try field["apps"]?.list(limit: 100).map(installation.app)
    let topics = try field["topics"].read { list throws(Problem) in try Topic.names(list, mayBeEmpty: false) }
    self.init(apps: apps, topics: topics, zones: try field["zones"].read(ZoneName.list))
    guard self != AccessScope() else {
      throw field.refusal("is empty. Give `apps`, `topics` or `zones`, or leave it out.")
    }
  }
}
