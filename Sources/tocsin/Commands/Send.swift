import TocsinFormats
import TocsinNetworking
import TocsinOutbound
import TocsinSupport

let sendCommand = Command(
  name: "send", operands: "[BODY]", summary: "Publish an alert and follow it to its final counts",
  options: [
    Option("priority", "0-5", "How urgent it is. Default: 3"),
    Option("title", "TEXT", "The title"),
    Option("everyone", nil, "Send to every device"),
    Option("topic", "NAME", "Send to a topic. May be repeated"),
    Option("device", "ID", "Send to a device. May be repeated"),
    Option("app", "NAME", "Send to an app's devices. May be repeated"),
    Option("circle", "LAT,LON,METRES", "Send to the devices in a circle"),
    Option("area", "FILE", "Send to those in a GeoJSON area"),
    Option("zone", "SCHEME:CODE", "Send to those in a zone. May be repeated"),
    Option("unlocated", nil, "With an area, also send to devices that have no recent fix"),
    Option("ttl", "SECONDS", "How long it is worth sending"),
    Option("at", "TIME", "Send later, at an RFC 3339 time"),
    Option("drill", nil, "Mark it as a drill"),
    Option("json", "FILE", "The alert as the API takes it. Options override it"),
    Option("idempotency-key", "KEY", "Makes it safe to run the command again"),
    Option("dry-run", nil, "Only count the recipients"),
    Option("no-wait", nil, "Print the id and return"),
  ] + Client.options,
  action: send)

private func send(_ arguments: Arguments) async throws {
  let alert = try DraftReader(arguments: arguments).alert()
  let client = try Client(arguments)
  if try arguments.has("dry-run") { return try await countRecipients(of: alert, with: client) }

  let accepted = try await publish(alert, idempotencyKey: arguments.text("idempotency-key"), with: client)
  let id = accepted.text(of: "id")
  if try arguments.has("no-wait") { return say(id) }
  if accepted.text(of: "state") == "scheduled" {
    return say("Alert \(id) is scheduled for \(accepted.text(of: "send_at")).")
  }
  say("Alert \(id) is stored. It is sent whether or not this command keeps running.")
  let counts = try await AlertFollower(client: client).follow(id)
  try await requireSomeoneReached(by: id, counts: counts, with: client)
}

private func countRecipients(of alert: JSON, with client: Client) async throws {
  let answer = try await client.call("POST", "/v1/alerts?dry_run=true", body: alert)
  let unlocated = answer.number(of: "unlocated")
  let note = unlocated > 0 ? " \(unlocated.grouped) have no recent fix." : ""
  say("It would go to \(answer.number(of: "recipients").grouped) devices.\(note) Nothing was sent.")
}

private func publish(_ alert: JSON, idempotencyKey: String?, with client: Client) async throws -> JSON {
  var fetch = client.request("POST", "/v1/alerts")
  fetch.body = alert.bytes
  fetch.headers.add("content-type", "application/json")
  if let idempotencyKey { fetch.headers.add("idempotency-key", idempotencyKey) }
  return try await client.send(fetch)
}

/// Throws unless a push was accepted, or an email was accepted or is on its way.
private func requireSomeoneReached(by id: String, counts: JSON, with client: Client) async throws {
  let alert = try await client.call("GET", "/v1/alerts/\(id)")
  let emails = alert["channels"]?["email"] ?? [:]
  let isMailed = emails.number(of: "pending") > 0 || emails.number(of: "accepted") > 0
  guard counts["accepted"]?.int == 0, !isMailed else { return }
  if counts["targeted"]?.int == 0 { throw Problem.invalid("No device matches the audience.") }
  throw Problem.invalid("No push was accepted. See /v1/alerts/\(id)/deliveries.")
}
