import TocsinFormats
import TocsinSupport

let rosterOptions = [
  Option("source", "NAME", "Whose list of people it is, such as registry"),
  Option("sync", nil, "Also remove the source's people who are not in the file"),
  Option("force", nil, "Let it remove, or empty the cells of, over a fifth of them"),
]

/// Loads a roster.
func importPeople(from path: String, _ arguments: Arguments) async throws {
  guard arguments.text("source") != nil else {
    throw UsageError("Name the list that these people come from, such as --source registry.")
  }
  let isDryRun = try arguments.has("dry-run")
  let parameters = query(of: rosterOptions.map(\.name) + fileOptions, from: arguments)
  let answer = try await uploadRoster(path, parameters: parameters, with: Client(arguments))

  let report = ImportReport(answer: answer, path: path)
  report.showReading()
  showRemovals(in: answer, isDryRun: isDryRun)
  let changes = ["created", "updated", "unchanged", "removed"].map { "\(answer.number(of: $0).grouped) \($0)" }
  let summary = changes.joined(separator: ", ")
  say(isDryRun ? "People, if imported: \(summary). Nothing was stored." : "People: \(summary).")
  try report.requireNoRejections(isDryRun: isDryRun)
}

private func uploadRoster(_ path: String, parameters: String, with client: Client) async throws -> JSON {
  do {
    return try await client.upload(path, to: "/v1/people/import?\(parameters)")
  } catch {
    guard let refusal = error as? Problem, refusal.code == "mass_removal" else { throw error }
    throw Problem.invalid("\(refusal)\nAdd --force --dry-run to see what would change, and --force alone to do it.")
  }
}

/// The server names only the first of those who are removed.
private func showRemovals(in answer: JSON, isDryRun: Bool) {
  let names = answer.texts(of: "removed_names")
  guard !names.isEmpty else { return }
  let unnamed = answer.number(of: "removed") - names.count
  let rest = unnamed > 0 ? " and \(unnamed.grouped) more" : ""
  say("\(isDryRun ? "Would remove" : "Removed") \(names.map(\.quoted).joined(separator: ", "))\(rest).")
}
