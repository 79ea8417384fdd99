import Server
import TocsinDatabase
import TocsinSupport

let backupCommand = Command(
  name: "backup", operands: "FILE", summary: "Copy the database into a new file, also while it serves",
  options: [.config]
) { arguments in
  let (database, file) = (try arguments.configuration().database, arguments.operands[0])
  let tables = try await blocking { try Backup.write(database, to: file, migrations: Gateway.migrations) }
  say("Wrote \(file), with \(summary(of: tables)). It does not hold the configuration or its keys.")
}

let restoreCommand = Command(
  name: "restore", operands: "FILE", summary: "Make a backup the database of a stopped server",
  options: [Option("replace", nil, "Rename a SQLite database that is in the way"), .config]
) { arguments in
  let (database, file, replacing) = try (
    arguments.configuration().database, arguments.operands[0], arguments.has("replace")
  )
  let (tables, former) = try await blocking {
    try Backup.restore(file, to: database, replacing: replacing, migrations: Gateway.migrations)
  }
  if let former { say("The database that was there is now \(former).") }
  say("Restored \(summary(of: tables)). Alerts that were live then and have not expired go on when the server starts.")
}

private func summary(of tables: [Move.Table]) -> String {
  ["devices": "device", "people": "person", "alerts": "alert"].sorted(by: <).map { name, one in
    let count = tables.first { $0.name == name }?.rows ?? 0
    return "\(count.grouped) \(count == 1 ? one : name)"
  }
  .joined(separator: ", ")
}
