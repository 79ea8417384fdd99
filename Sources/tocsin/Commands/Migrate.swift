import TocsinDatabase
import TocsinServing
import TocsinSupport

let migrateCommand = Command(
  name: "migrate", summary: "Copy a stopped SQLite installation into an empty PostgreSQL database",
  options: [Option("to", "URL", "The new database, as postgres://…"), .config], action: migrate)

private func migrate(_ arguments: Arguments) async throws {
  guard let url = arguments.text("to"), DatabaseLocation.isPostgres(url) else {
    throw UsageError("Name the new database with --to postgres://USER@HOST/NAME.")
  }
  guard case .sqlite(let path) = try arguments.configuration().database else {
    throw Problem.invalid("`database` is on PostgreSQL already. Leave it at the SQLite file until the copy is made.")
  }
  let tables = try await blocking {
    defer { ProgressBar.clear() }
    return try Move.run(from: path, to: url, migrations: Plugins.standard.migrations) { done, total, label in
      ProgressBar.show(done, of: total, label)
    }
  }
  let filledTables = tables.filter { $0.rows > 0 }
  say(table(filledTables.map { TableRow(label: $0.name, text: $0.rows.grouped) }))
  say("The counts of all \(tables.count) tables agree. Set `database` to the new URL, and start the nodes.")
}
