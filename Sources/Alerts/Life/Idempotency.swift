import TocsinCryptography
import TocsinDatabase
import TocsinFormats
import TocsinSupport

/// A request's `Idempotency-Key`, with a digest of what it asked for.
package struct IdempotencyKey: Sendable {
  let name: String
  let fingerprint: Bytes

  /// The order of members and the white space of `body` make no difference.
  package init(_ name: String, path: String, body: JSON) throws(Problem) {
    self.name = try Field(name.json, at: "Idempotency-Key").string(limit: 255)
    fingerprint = sha256(path.bytes + body.canonical.bytes)
  }
}

extension Books {
  /// The alert that this request made or changed before, if it has been here already.
  package func replay(_ key: IdempotencyKey?, by actor: Actor) throws -> Alert? {
    guard let key else { return nil }
    let known = try db.first(
      "SELECT fingerprint, alert_id FROM idempotency_keys WHERE actor = \(actor.id) AND name = \(key.name)"
    ) { (fingerprint: $0.bytes(0), alert: $0.int64(1)) }
    guard let known else { return nil }
    guard known.fingerprint == key.fingerprint else {
      throw Problem.conflict(
        "This `Idempotency-Key` came with another request. Use a new key.", code: "idempotency_conflict")
    }
    return try alert(known.alert)
  }

  /// Does `work` unless the same request has done it before. Of two nodes that race, one fails and starts again.
  package func once(_ key: IdempotencyKey?, by actor: Actor, _ work: () throws -> Alert) throws -> Alert {
    if let known = try replay(key, by: actor) { return known }
    let alert = try work()
    if let key {
      try db.run("INSERT INTO idempotency_keys VALUES (\(actor.id), \(key.name), \(key.fingerprint), \(alert.id))")
    }
    return alert
  }
}
