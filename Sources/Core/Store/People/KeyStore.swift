import TocsinCryptography
import TocsinDatabase
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var keys: KeyStore { KeyStore(transaction: self) }
}

extension APIKey: Encodable {
  private struct Answer: Encodable {
    let id: ID?
    let name: String
    let roles: [Role]
    let maxPriority: Priority
    @Nullable var scope: AccessScope?
    let createdAt: Instant?
    @Nullable var expiresAt: Instant?
    @Nullable var createdBy: String?
    @Nullable var createdByName: String?
    @Nullable var lastUsedAt: Instant?
  }

  package func encode(to encoder: any Encoder) throws {
    let answer = Answer(
      id: id, name: name, roles: grant.roles, maxPriority: grant.maxPriority, scope: grant.scope, createdAt: createdAt,
      expiresAt: grant.expiresAt, createdBy: makerID, createdByName: makerName, lastUsedAt: lastUsedAt)
    try answer.encode(to: encoder)
  }
}

/// API keys. Making and revoking one is audited.
package struct KeyStore: TransactionScoped {
  package struct Created: Sendable {
    package let key: APIKey
    /// It is not stored, and cannot be shown again.
    package let secret: String
  }

  package let transaction: AppTransaction

  /// Nobody can give a higher priority than their own, and a key makes none that outlasts it.
  package func create(named name: String, grant wanted: Grant, by principal: Principal) throws -> Created {
    try principal.checkMayUse(wanted.maxPriority, as: "The key's `max_priority`")
    try transaction.zones.checkLoaded(wanted.scope?.zones ?? [])
    var grant = wanted
    grant.expiresAt = [wanted.expiresAt, principal.grant.expiresAt].compactMap { $0 }.min()
    let secret = APIKey.newSecret()
    let id = try sql.insert(
      """
      INSERT INTO api_keys (name, roles, max_priority, scope, expires_at, hash, created_at, maker_id, maker_name)
      VALUES (\(name), \(grant.storedRoles), \(grant.maxPriority), \(json: grant.scope), \(grant.expiresAt),
        \(sha256(secret.bytes)), \(now), \(principal.id), \(principal.name))
      """, as: APIKey.self)
    var key = APIKey(id: id, name: name, grant: grant, createdAt: now)
    key.makerID = principal.id
    key.makerName = principal.name
    try transaction.audit.record("key.create", subject: ids.text(id), detail: key, by: principal)
    return Created(key: key, secret: secret)
  }

  package func revoke(_ id: APIKey.ID, by principal: Principal) throws {
    guard let name: String = try sql.value("DELETE FROM api_keys WHERE id = \(id) RETURNING name") else {
      throw Problem.notFound("key")
    }
    try transaction.audit.record("key.revoke", subject: ids.text(id), detail: ["name": name], by: principal)
    try transaction.senderChecks.checkAlerts(of: Principal.id(ofKey: id, ids: ids))
  }

  package func noteUse(of id: APIKey.ID) throws {
    try sql.run("UPDATE api_keys SET last_used_at = \(now) WHERE id = \(id)")
  }

  func find(_ id: APIKey.ID) throws -> APIKey? {
    try select("id = \(id)").first
  }

  /// The keys that have expired, or will by then, the first to expire first.
  package func expiring(by time: Instant) throws -> [APIKey] {
    try select("expires_at <= \(time) ORDER BY expires_at")
  }

  /// The key may have expired.
  package func find(withSecret secret: String) throws -> APIKey? {
    try select("hash = \(sha256(secret.bytes))").first
  }

  /// In order of id.
  package func list(after: APIKey.ID, limit: Int) throws -> [APIKey] {
    try select("id > \(after) ORDER BY id LIMIT \(limit)")
  }

  private func select(_ condition: SQL) throws -> [APIKey] {
    try sql.all(
      """
      SELECT id, name, roles, max_priority, scope, expires_at, created_at, maker_id, maker_name, last_used_at
      FROM api_keys WHERE \(condition)
      """
    ) { row in
      var grant = try row.grant()
      grant.expiresAt = try row["expires_at"]
      var key = try APIKey(id: row["id"], name: row["name"], grant: grant, createdAt: row["created_at"])
      key.makerID = try row["maker_id"]
      key.makerName = try row["maker_name"]
      key.lastUsedAt = try row["last_used_at"]
      return key
    }
  }
}
