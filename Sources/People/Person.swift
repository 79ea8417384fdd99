import Alerts
import TocsinDatabase
import TocsinFormats
import TocsinSupport

package struct Person: Sendable {
  package let id: Int64
  package let name: String
  package let email: String?, username: String?, phone: String?, language: String?
  package let timeZone: NamedTimeZone
  package let grant: Grant
  /// Someone with no sign-in, for whom caretakers act.
  package let isDependant: Bool
  package let isVerified: Bool
  package let terms: (version: String, at: Instant)?
  package let createdAt: Instant
  package let passwordHash: String?

  static let columns: SQL = """
    p.id, p.name, p.email, p.username, p.phone, p.language, p.time_zone, p.roles, p.max_priority, p.is_dependant,
    p.is_verified, p.terms_version, p.terms_accepted_at, p.created_at, p.password_hash
    """
  static let columnCount = 15

  init(_ row: Row) {
    func text(_ column: Int) -> String? { row.optional(column, row.text) }
    (id, name, email, username, phone, language) = (row.int64(0), row.text(1), text(2), text(3), text(4), text(5))
    (timeZone, grant) = (
      text(6).flatMap(NamedTimeZone.init) ?? .utc, Grant(storedRoles: row.text(7), maxPriority: row.int(8))
    )
    (isDependant, isVerified, terms) = (row.bool(9), row.bool(10), text(11).map { ($0, row.instant(12)) })
    (createdAt, passwordHash) = (row.instant(13), text(14))
  }
}

/// Changes to a person, checked. A column with no value is cleared.
package struct Profile: Sendable {
  package static let fields = ["name", "email", "username", "phone", "language", "time_zone", "photo"]
  private static let photoLimit = 700_000

  fileprivate var columns: [(name: String, value: String?)] = []
  fileprivate var photo: Bytes??

  /// `address` checks an email address.
  package init(_ fields: Field, address: (Field) throws(Problem) -> String) throws(Problem) {
    for name in Self.fields where fields.json[name] != nil {
      let field = name == "name" ? try fields.required(name) : fields[name]
      if name == "photo" {
        photo = try field.read(Self.photo)
      } else {
        columns.append(
          (
            name,
            try field.read { field throws(Problem) in
              name == "email" ? try address(field) : try Self.value(of: name, field)
            }
          ))
      }
    }
  }

  package var email: String?? { columns.first { $0.name == "email" }.map(\.value) }

  private static func value(of name: String, _ field: Field) throws(Problem) -> String {
    let text = try field.string(limit: 200).trimmed
    guard !text.utf8.contains(where: { $0 < 32 }) else { throw field.refusal("must not hold control characters.") }
    switch name {
    case "username":
      guard (3...40).contains(text.utf8.count),
        text.utf8.allSatisfy({ $0.isLetter || $0.isDigit || "._-".utf8.contains($0) })
      else {
        throw field.refusal("must be 3 to 40 of the letters a to z, digits, dots, dashes and underscores.")
      }
      return text.lowercased()
    case "phone":
      guard (3...20).contains(text.utf8.count(where: \.isDigit)),
        text.utf8.allSatisfy({ $0.isDigit || "+ ()-./".utf8.contains($0) })
      else {
        throw field.refusal("must be a phone number, such as +34 600 000 000.")
      }
    case "language": return try Language.tag(field)
    case "time_zone":
      guard NamedTimeZone(named: text) != nil else {
        throw field.refusal("must be a time zone, such as Europe/Madrid.")
      }
    default: break
    }
    return text
  }

  package static func photo(_ field: Field) throws(Problem) -> Bytes {
    let text = try field.string(limit: 2 * photoLimit)
    guard let bytes = Bytes(base64: text.cut(at: ",")?.after ?? text), bytes.count <= photoLimit,
      MediaType.of(bytes) != nil
    else {
      throw field.refusal(
        "must be a JPEG, PNG, GIF, WebP or HEIC image of up to \(photoLimit.grouped) bytes, in base64.")
    }
    return bytes
  }
}

extension Books {
  package func people(where condition: SQL) throws -> [Person] {
    try db.all("SELECT \(Person.columns) FROM people p WHERE \(condition)", Person.init)
  }

  package func person(_ id: Int64) throws -> Person {
    guard let person = try people(where: "id = \(id)").first else { throw Problem.notFound("person") }
    return person
  }

  /// The person, whom no other node can change until this transaction ends.
  package func lockedPerson(_ id: Int64) throws -> Person {
    guard let person = try people(where: "id = \(id) {for update}").first else { throw Problem.notFound("person") }
    return person
  }

  package func addPerson(_ profile: Profile, isDependant: Bool = false) throws -> Person {
    try change(
      db.insert("INSERT INTO people (name, is_dependant, created_at) VALUES ('', \(isDependant), \(now))"), profile)
  }

  /// A new address is not verified, and the links that went to the old one end.
  @discardableResult package func change(_ id: Int64, _ profile: Profile) throws -> Person {
    if let email = profile.email, email != (try lockedPerson(id).email) {
      try db.run("UPDATE people SET is_verified = 0 WHERE id = \(id)")
      // In this order, a link that another node is just making is either never made or deleted here.
      try withdrawMessages(of: .email, where: "person_id = \(id)")
      try db.run("DELETE FROM tickets WHERE person_id = \(id)")
    }
    for (name, value) in profile.columns {
      let column = SQL(stringLiteral: name)
      if ["email", "username"].contains(name), let value,
        try db.exists("SELECT 1 FROM people WHERE \(column) = \(value) AND id <> \(id)")
      {
        throw Problem.conflict("That `\(name)` has an account already.", code: "\(name)_taken")
      }
      try db.run("UPDATE people SET \(column) = \(value) WHERE id = \(id)")
    }
    if let photo = profile.photo {
      try db.run("DELETE FROM photos WHERE person_id = \(id)")
      if let photo { try db.run("INSERT INTO photos VALUES (\(id), \(photo))") }
    }
    return try person(id)
  }

  package func photo(of id: Int64) throws -> Bytes? {
    try db.first("SELECT content FROM photos WHERE person_id = \(id)") { $0.bytes(0) }
  }

  package func view(of person: Person) throws -> JSON {
    [
      "id": ids.text(.person, person.id), "name": person.name, "email": person.email,
      "email_verified": person.isVerified,
      "username": person.username, "phone": person.phone, "language": person.language,
      "time_zone": person.timeZone.name,
      "has_photo": try db.exists("SELECT 1 FROM photos WHERE person_id = \(person.id)"),
      "dependant": person.isDependant,
      "roles": person.grant.roles, "max_priority": person.grant.maxPriority,
      "external_id": try externalID(of: person.id),
      "terms": person.terms.map { ["version": $0.version, "accepted_at": $0.at] as JSON },
      "created_at": person.createdAt,
    ]
  }
}
