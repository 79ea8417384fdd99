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
    let createdAt: Instant?
  }

  package func encode(to encoder: any Encoder) throws {
    try Answer(id: id, name: name, roles: grant.roles, maxPriority: grant.maxPriority, createdAt: createdAt)
      .encode(to: encoder)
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

  /// Nobody can give a higher priority than their own.
  package func create(named name: String, grant: Grant, by principal: Principal) throws -> Created {
    try principal.checkMayUse(grant.maxPriority)
    let secret = APIKey.newSecret()
    let id = try sql.insert(
      """
      INSERT INTO api_keys (name, roles, max_priority, hash, created_at)
      VALUES (\(name), \(grant.storedRoles), \(grant.maxPriority), \(sha256(secret.bytes)), \(now))
      """, as: APIKey.self)
    let key = APIKey(id: id, name: name, grant: grant, createdAt: now)
    try transaction.audit.record("key.create", subject: ids.text(id), detail: key, by: principal)
    return Created(key: key, secret: secret)
  }

  package func revoke(_ id: APIKey.ID, by principal: Principal) throws {
    guard let name: String = try sql.value("DELETE FROM api_keys WHERE id = \(id) RETURNING name") else {
      throw Problem.notFound("key")
    }
    try transaction.audit.record("key.revoke", subject: ids.text(id), detail: ["name": name], by: principal)
  }

  package func find(withSecret secret: String) throws -> APIKey? {
    try select("hash = \(sha256(secret.bytes))").first
  }

  /// In order of id.
  package func list(after: APIKey.ID, limit: Int) throws -> [APIKey] {
    try select("id > \(after) ORDER BY id LIMIT \(limit)")
  }

  private func select(_ condition: SQL) throws -> [APIKey] {
    try sql.all("SELECT id, name, roles, max_priority, created_at FROM api_keys WHERE \(condition)") { row in
      try APIKey(id: row["id"], name: row["name"], grant: row.grant(), createdAt: row["created_at"])
    }
  }
}
