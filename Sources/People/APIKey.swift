import Alerts
import TocsinCryptography
import TocsinDatabase
import TocsinFormats
import TocsinSupport

extension Migration {
  package static let keys = Migration(
    2, "API keys",
    """
    CREATE TABLE api_keys (
      id {serial}, name TEXT NOT NULL, roles TEXT NOT NULL, max_priority BIGINT NOT NULL, hash {bytes} NOT NULL UNIQUE,
      created_at BIGINT NOT NULL)
    """)
}

/// A program's credential. Only its hash is stored; it is too random for a slow hash to add anything.
package struct APIKey: Sendable {
  package static let prefix = "tsk_"

  package let row: Int64
  package let id: String
  package let name: String
  package let grant: Grant
  package let createdAt: Instant?

  /// The key in `admin_key_file`, which is not in the store.
  package static let first = APIKey(row: 0, id: "admin", name: "admin", grant: Grant(roles: [.admin]), createdAt: nil)

  package static func newSecret() -> String { prefix + Bytes.random(24).hex }

  package var actor: Actor { Actor(id: "key:\(id)", name: name, maxPriority: grant.maxPriority) }

  package var view: JSON {
    ["id": id, "name": name, "roles": grant.roles, "max_priority": grant.maxPriority, "created_at": createdAt]
  }
}

extension Books {
  package func createKey(named name: String, grant: Grant, by actor: Actor) throws -> (key: APIKey, secret: String) {
    let secret = APIKey.newSecret()
    let row = try db.insert(
      """
      INSERT INTO api_keys (name, roles, max_priority, hash, created_at)
      VALUES (\(name), \(grant.storedRoles), \(grant.maxPriority), \(sha256(secret.bytes)), \(now))
      """)
    let key = APIKey(row: row, id: ids.text(.key, row), name: name, grant: grant, createdAt: now)
    try audit("key.create", subject: key.id, detail: key.view, by: actor)
    return (key, secret)
  }

  package func revokeKey(_ row: Int64, by actor: Actor) throws {
    guard let name = try db.first("DELETE FROM api_keys WHERE id = \(row) RETURNING name", { $0.text(0) }) else {
      throw Problem.notFound("key")
    }
    try audit("key.revoke", subject: ids.text(.key, row), detail: ["name": name], by: actor)
  }

  package func key(withSecret secret: String) throws -> APIKey? {
    try keys(where: "hash = \(sha256(secret.bytes))").first
  }

  package func keys(after: Int64, limit: Int) throws -> [APIKey] {
    try keys(where: "id > \(after) ORDER BY id LIMIT \(limit)")
  }

  private func keys(where condition: SQL) throws -> [APIKey] {
    try db.all("SELECT id, name, roles, max_priority, created_at FROM api_keys WHERE \(condition)") { row in
      APIKey(
        row: row.int64(0), id: ids.text(.key, row.int64(0)), name: row.text(1),
        grant: Grant(storedRoles: row.text(2), maxPriority: row.int(3)), createdAt: row.instant(4))
    }
  }
}
