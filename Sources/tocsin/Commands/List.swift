import TocsinFormats
import TocsinSupport

let listCommand = Command(
  name: "list", summary: "List alerts, the newest first",
  options: [
    Option("search", "TEXT", "Only those with these words, or by this author"),
    Option("held", nil, "Only those that wait for approval"),
    Option("limit", "COUNT", "How many. Default: 20"),
    Option.json,
  ] + Client.options,
  action: listAlerts)

private let limits = 1...100_000
private let defaultLimit = 20
/// Bytes of an alert's words that a line shows.
private let headlineLength = 60

private func listAlerts(_ arguments: Arguments) async throws {
  var query: [String: String] = [:]
  query["search"] = arguments.text("search")
  query["held"] = try arguments.flag("held").map(String.init)
  let limit = try arguments["limit"]?.int(limits) ?? defaultLimit
  let alerts = try await Client(arguments).items(of: "/v1/alerts", query: query, limit: limit)
  if try arguments.has("json") { return say(alerts.json.description) }
  guard !alerts.isEmpty else { return say("No alert was found.") }
  say(columns([["ID", "START", "PRIORITY", "STATE", "ACCEPTED", "ALERT"]] + alerts.map(cells)))
}

private func cells(of alert: JSON) -> [String] {
  let counts = alert["counts"] ?? [:]
  let accepted = "\(counts.number(of: "accepted").grouped) of \(counts.number(of: "targeted").grouped)"
  let headline = alert.text(of: "title").nonEmpty ?? alert.text(of: "body")
  let mark = alert["drill"]?.bool == true ? "DRILL: " : ""
  return [
    alert.text(of: "id"), alert.text(of: "send_at"), String(alert.number(of: "priority")), state(of: alert), accepted,
    mark + headline.cut(to: headlineLength),
  ]
}

/// The API's `sent` says only that nothing is pending, also when nobody was told.
private func state(of alert: JSON) -> String {
  guard alert.text(of: "state") == "sent" else { return alert.text(of: "state") }
  return alert["live"]?.bool == true ? "live" : "expired"
}
