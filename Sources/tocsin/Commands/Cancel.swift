import TocsinFormats

private let allClearOptions = [Option("priority", "0-4", "That of the all-clear")] + DraftReader.wordingOptions

let cancelCommand = Command(
  name: "cancel", operands: "ID [ALL-CLEAR]",
  summary: "Stop an alert, and with a text send that as its all-clear. `-` reads standard input",
  options: [Option("retract", nil, "Tell its recipients that it was a mistake"), Option.json] + allClearOptions
    + Reporter.options + Client.options,
  action: cancel)

private func cancel(_ arguments: Arguments) async throws {
  let hasAllClear = arguments.operands.count > 1
  let retracts = try arguments.has("retract")
  if hasAllClear, retracts { throw UsageError("--retract takes no text, since Tocsin words the retraction itself.") }
  if !hasAllClear { try arguments.refuse(allClearOptions, because: "needs the text of an all-clear.") }
  let request: JSON = retracts ? ["retract": true] : try DraftReader.wording(in: arguments, bodyAt: 1)

  let reporter = try Reporter(arguments, printsJSON: arguments.has("json"))
  let alert = try await reporter.submit(request, to: Reporter.path(ofAlert: arguments.operands[0]) + "/cancel")
  let isAnnounced = AlertProgress(alert: alert).isEnding
  if isAnnounced, hasAllClear || retracts {
    return try await reporter.report(on: alert, as: retracts ? "The retraction" : "The all-clear")
  }
  if reporter.printsJSON { return say(alert.description) }
  say("Alert \(alert.text(of: "id")) is stopped.")
  guard !isAnnounced else { return }
  let standing = try await reporter.client.call("GET", Reporter.path(ofAlert: alert.text(of: "id")))
  if standing.number(of: "most_accepted") > 0 {
    say("Those who have it were told nothing. To tell them, run this again with an all-clear or with --retract.")
  }
}
