import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var principals: PrincipalStore { PrincipalStore(transaction: self) }
}

/// Finds a principal again by the id that an alert or the audit log has stored.
package struct PrincipalStore: TransactionScoped {
  package let transaction: AppTransaction

  /// The principal with the grant that they have now. Nil if they are gone.
  package func find(_ id: String) throws -> Principal? {
    if id == Principal.id(ofKey: nil, ids: ids) { return Principal(.firstAdmin, ids: ids) }
    guard let publicID = id.cut(at: ":")?.after else { return nil }
    if let key = ids.parse(publicID, as: APIKey.self) {
      return try transaction.keys.find(key).map { Principal($0, ids: ids) }
    }
    guard let person = ids.parse(publicID, as: Person.self) else { return nil }
    return try transaction.people.all([person]).first.map { Principal($0, ids: ids) }
  }
}
