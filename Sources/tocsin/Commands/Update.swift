import TocsinFormats

let updateCommand = Command(
  name: "update", operands: "ID [BODY]",
  summary: "Change an alert, and tell all whom it may have reached. `-` reads standard input",
  options: [
    Option("priority", "0-5", "How urgent it is now"),
    Option("quiet", nil, "Send it only to those who do not have the alert yet"),
    Option("drop-translations", nil, "Let a new BODY replace the alert's translations too"),
    Option.json,
  ] + DraftReader.wordingOptions + Reporter.options + Client.options,
  action: update)

private func update(_ arguments: Arguments) async throws {
  var change = try DraftReader.wording(in: arguments, bodyAt: 1)
  guard change != [:] else { throw UsageError("Say what changes: a new BODY, or an option such as --title or --ttl.") }
  let isQuiet = try arguments.has("quiet")
  if isQuiet { change["notify"] = false.json }

  let reporter = try Reporter(arguments, printsJSON: arguments.has("json"))
  let path = Reporter.path(ofAlert: arguments.operands[0])
  if change["body"] != nil, try !arguments.has("drop-translations") {
    try checkHasNoTranslations(await reporter.client.call("GET", path))
  }
  let accepted = try await reporter.submit(change, to: path + "/updates")
  try await reporter.report(on: accepted, as: "The update", mayReachNobody: isQuiet)
}

private func checkHasNoTranslations(_ alert: JSON) throws {
  guard let languages = alert["translations"]?.members?.map(\.name), !languages.isEmpty else { return }
  throw UsageError(
    "The alert is translated into \(languages.joined(separator: ", ")), and those readers would get the new BODY as it is. "
      + "Add --drop-translations, or update it in the console.")
}
