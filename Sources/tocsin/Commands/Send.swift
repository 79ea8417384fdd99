import TocsinFormats
import TocsinSupport

let sendCommand = Command(
  name: "send", operands: "[BODY]",
  summary: "Publish an alert and follow it to its final counts. `-` reads standard input",
  options: [
    Option("priority", "0-5", "How urgent it is. Default: 3"),
    Option("everyone", nil, "Send to every device and person"),
    Option("topic", "NAME", "Send to a topic. May be repeated"),
    Option("device", "ID", "Send to a device. May be repeated"),
    Option("external-people", "ID,ID", "Send to people by their ids in a roster. May be repeated"),
    Option("app", "NAME", "Send to an app's devices. May be repeated"),
    Option("circle", "LAT,LON,METRES", "Send to the devices in a circle"),
    Option("area", "FILE", "Send to those in a GeoJSON area"),
    Option("zone", "SCHEME:CODE", "Send to those in a zone. May be repeated"),
    Option("unlocated", nil, "With an area, also send to devices that have no recent fix"),
    Option("reach", "BY:SECONDS:UNLESS", "A step after the push, such as email or sms:60:received. May be repeated"),
    Option("at", "TIME", "Send later, at an RFC 3339 time"),
    Option("drill", nil, "Mark it as a drill"),
    Option("json", "FILE", "The alert as the API takes it. Options override it"),
    Option("print-json", nil, Option.json.help),
    Option("dry-run", nil, "Only count the recipients"),
  ] + DraftReader.wordingOptions + Reporter.options + Client.options,
  action: send)

private func send(_ arguments: Arguments) async throws {
  let alert = try DraftReader(arguments: arguments).alert()
  let reporter = try Reporter(arguments, printsJSON: arguments.has("print-json"))
  guard try arguments.has("dry-run") else {
    let accepted = try await reporter.submit(alert, to: "/v1/alerts")
    return try await reporter.report(on: accepted, as: "Alert \(accepted.text(of: "id"))")
  }
  let answer = try await reporter.client.call("POST", "/v1/alerts?dry_run=true", body: alert)
  if reporter.printsJSON { return say(answer.description) }
  Forecast(answer: answer).show()
}
