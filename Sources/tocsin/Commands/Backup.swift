import TocsinDatabase
import TocsinServing
import TocsinStore
import TocsinSupport

let backupCommand = Command(
  name: "backup", operands: "FILE", summary: "Copy the database into a new file, also while it serves",
  options: [.config], action: backUp)

let restoreCommand = Command(
  name: "restore", operands: "FILE", summary: "Make a backup the database of a stopped server",
  options: [Option("replace", nil, "Rename a SQLite database that is in the way"), .config], action: restore)

private func backUp(_ arguments: Arguments) async throws {
  let database = try arguments.configuration().database
  let file = arguments.operands[0]
  let tables = try await blocking { try Backup.write(database, to: file, migrations: Plugins.standard.migrations) }
  say("Wrote \(file), with \(summary(of: tables)). It does not hold the configuration or its keys.")
}

private func restore(_ arguments: Arguments) async throws {
  let database = try arguments.configuration().database
  let file = arguments.operands[0]
  let replacing = try arguments.has("replace")
  let restored = try await blocking {
    try Backup.restore(
      file, to: database, replacing: replacing, migrations: Plugins.standard.migrations, prepare: RestoreHold.request)
  }
  if let former = restored.former { say("The database that was there is now \(former).") }
  let contents = summary(of: restored.tables)
  say("Restored \(contents).")
  say("Alerts that were live or scheduled may have been cancelled since, so the server holds them for a person.")
  say("Start it, and approve or cancel each under Review in the console. `tocsin list --held` shows them too.")
  say("Accounts and devices from after the backup are gone. Ask their owners to sign up and turn alerts on again.")
}

private func summary(of tables: [Move.Table]) -> String {
  func count(_ name: String, singular: String) -> String {
    let rows = tables.first { $0.name == name }?.rows ?? 0
    return "\(rows.grouped) \(rows == 1 ? singular : name)"
  }
  let alerts = count("alerts", singular: "alert")
  let devices = count("devices", singular: "device")
  let people = count("people", singular: "person")
  return "\(alerts), \(devices), \(people)"
}
