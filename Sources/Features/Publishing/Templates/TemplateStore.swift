import TocsinDatabase
import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var templates: TemplateStore { TemplateStore(transaction: self) }
}

/// An alert that is saved under a name, to be sent some other day.
struct AlertTemplate: Encodable, Sendable, PubliclyIdentified {
  typealias ID = RowID<AlertTemplate>
  static let publicIDKind = PublicIDKind(12, noun: "template")

  let id: ID
  let name: String
  /// The body of the request that would publish it, as its writer gave it.
  let alert: JSON
}

/// Owns `alert_templates`, which the core's migration 7 makes.
struct TemplateStore: TransactionScoped {
  private static let templateLimit = 250

  let transaction: AppTransaction

  /// In order of name.
  func all() throws -> [AlertTemplate] {
    try sql.all("SELECT id, name, alert FROM alert_templates ORDER BY name") { row in
      try AlertTemplate(id: row["id"], name: row["name"], alert: row["alert"])
    }
  }

  /// It replaces a template of the same name.
  func save(named name: String, alert: JSON) throws -> AlertTemplate {
    try sql.run("DELETE FROM alert_templates WHERE name = \(name)")
    guard try sql.count("SELECT COUNT(*) FROM alert_templates") < Self.templateLimit else {
      throw Problem.conflict("There may be \(Self.templateLimit) templates. Delete one.", code: "too_many_templates")
    }
    let id = try sql.insert(
      "INSERT INTO alert_templates (name, alert) VALUES (\(name), \(alert))", as: AlertTemplate.self)
    return AlertTemplate(id: id, name: name, alert: alert)
  }

  func remove(_ id: AlertTemplate.ID) throws {
    guard try sql.run("DELETE FROM alert_templates WHERE id = \(id)") == 1 else { throw Problem.notFound("template") }
  }

  func replace(_ template: AlertTemplate) throws {
    guard try !sql.exists("SELECT 1 FROM alert_templates WHERE name = \(template.name) AND id <> \(template.id)") else {
      throw Problem.conflict("Another template has that name.", code: "name_taken")
    }
    let changed = try sql.run(
      "UPDATE alert_templates SET name = \(template.name), alert = \(template.alert) WHERE id = \(template.id)")
    guard changed == 1 else { throw Problem.notFound("template") }
  }

  // MARK: The starter set

  func wereStartersOffered() throws -> Bool {
    try sql.exists("SELECT 1 FROM starter_templates")
  }

  /// They are added only once, so that those which someone has deleted stay away. No migration adds them, since a
  /// database that is moved or restored must start empty.
  func offerStartersOnce() throws {
    guard try sql.run("INSERT INTO starter_templates VALUES (1) ON CONFLICT DO NOTHING") == 1 else { return }
    let room = Self.templateLimit - (try all().count)
    if room >= StarterTemplates.all.count { _ = try addMissingStarters() }
  }

  func addMissingStarters() throws -> [AlertTemplate] {
    let taken = try all().map(\.name)
    return try StarterTemplates.all.filter { !taken.contains($0.name) }.map {
      try save(named: $0.name, alert: $0.value)
    }
  }
}
