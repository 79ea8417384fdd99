import TocsinCryptography
import TocsinDatabase
import TocsinFormats
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var idempotency: IdempotencyStore { IdempotencyStore(transaction: self) }
}

/// A request's `Idempotency-Key`, with a digest of what it asked for.
package struct IdempotencyKey: Sendable {
  private static let nameLimit = 255

  let name: String
  /// The bytes behind it are released: with others, a request that is retried after an upgrade would be refused.
  let fingerprint: Bytes

  /// The order of members and the white space of `body` make no difference.
  package init(_ name: String, path: String, body: JSON) throws(Problem) {
    self.name = try Field(name.json, at: "Idempotency-Key").string(limit: Self.nameLimit)
    fingerprint = sha256(path.bytes + body.canonical.bytes)
  }
}

/// Remembers which request made or changed which alert, so that a retry does nothing twice.
package struct IdempotencyStore: TransactionScoped {
  package let transaction: AppTransaction

  /// The alert that this request made or changed before, if it has been here already.
  package func replay(_ key: IdempotencyKey, by principal: Principal) throws -> Alert? {
    let known = try sql.first(
      "SELECT fingerprint, alert_id FROM idempotency_keys WHERE actor = \(principal.id) AND name = \(key.name)"
    ) { row -> (fingerprint: Bytes, alert: Alert.ID) in
      try (row["fingerprint"], row["alert_id"])
    }
    guard let known else { return nil }
    guard known.fingerprint == key.fingerprint else {
      throw Problem.conflict(
        "This `Idempotency-Key` came with another request. Use a new key.", code: "idempotency_conflict")
    }
    return try transaction.alerts.get(known.alert)
  }

  /// Does `work` unless the same request has done it before. Of two nodes that race, one fails and starts again.
  package func once(_ key: IdempotencyKey?, by principal: Principal, _ work: () throws -> Alert) throws -> Alert {
    guard let key else { return try work() }
    if let known = try replay(key, by: principal) { return known }
    let alert = try work()
    try sql.run("INSERT INTO idempotency_keys VALUES (\(principal.id), \(key.name), \(key.fingerprint), \(alert.id))")
    return alert
  }
}
