import TocsinFormats
import TocsinNetworking
import TocsinOutbound
import TocsinSupport

let sendCommand = Command(
  name: "send", operands: "[BODY]",
  summary: "Publish an alert and follow it to its final counts. `-` reads standard input",
  options: [
    Option("priority", "0-5", "How urgent it is. Default: 3"),
    Option("title", "TEXT", "The title"),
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
    Option("ttl", "SECONDS", "How long it is worth sending"),
    Option("at", "TIME", "Send later, at an RFC 3339 time"),
    Option("drill", nil, "Mark it as a drill"),
    Option("json", "FILE", "The alert as the API takes it. Options override it"),
    Option("idempotency-key", "KEY", "Makes it safe to run the command again"),
    Option("dry-run", nil, "Only count the recipients"),
    Option("wait", "SECONDS", "How long to follow emails, texts and calls after the last push. Default: 5"),
    Option("no-wait", nil, "Print the id and return"),
  ] + Client.options,
  action: send)

private let waits = 0.0...86400.0
private let defaultWait = 5.0

private func send(_ arguments: Arguments) async throws {
  let alert = try DraftReader(arguments: arguments).alert()
  let wait = try arguments["wait"]?.double(waits) ?? defaultWait
  let client = try Client(arguments)
  if try arguments.has("dry-run") {
    let answer = try await client.call("POST", "/v1/alerts?dry_run=true", body: alert)
    return Forecast(answer: answer).show()
  }

  let accepted = try await publish(alert, idempotencyKey: arguments.text("idempotency-key"), with: client)
  let id = accepted.text(of: "id")
  if try arguments.has("no-wait") { return say(id) }
  if accepted.text(of: "state") == "scheduled" {
    return say("Alert \(id) is scheduled for \(accepted.text(of: "send_at")).")
  }
  say("Alert \(id) is stored. It is sent whether or not this command keeps running.")
  let follower = AlertFollower(client: client)
  try await follower.followPushes(of: id)
  let progress = try await follower.followPeople(of: id, for: wait)
  try requireSomeoneReached(by: id, progress: progress)
}

private func publish(_ alert: JSON, idempotencyKey: String?, with client: Client) async throws -> JSON {
  var fetch = client.request("POST", "/v1/alerts")
  fetch.body = alert.bytes
  fetch.headers.add("content-type", "application/json")
  if let idempotencyKey { fetch.headers.add("idempotency-key", idempotencyKey) }
  return try await client.send(fetch)
}

/// Throws unless a provider has accepted something, or may still do so.
private func requireSomeoneReached(by id: String, progress: AlertProgress) throws {
  guard !progress.isAnythingAccepted, !progress.isAnythingToCome else { return }
  if progress.people.number(of: "targeted") > 0 {
    throw Problem.invalid("Nobody was reached. See /v1/alerts/\(id)/recipients.")
  }
  if progress.pushes.number(of: "targeted") == 0 { throw Problem.invalid("No device matches the audience.") }
  throw Problem.invalid("No push was accepted. See /v1/alerts/\(id)/deliveries.")
}
