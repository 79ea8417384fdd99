import TocsinFormats
import TocsinNetworking
import TocsinSupport

let sendCommand = Command(
  name: "send", operands: "[BODY]", summary: "Publish an alert and follow it to its final counts",
  options: [
    Option("priority", "0-5", "How urgent it is. Default: 3"), Option("title", "TEXT", "The title"),
    Option("everyone", nil, "Send to every device"), Option("topic", "NAME", "Send to a topic. May be repeated"),
    Option("device", "ID", "Send to a device. May be repeated"),
    Option("app", "NAME", "Send to an app's devices. May be repeated"),
    Option("circle", "LAT,LON,METRES", "Send to the devices in a circle"),
    Option("area", "FILE", "Send to those in a GeoJSON area"),
    Option("zone", "SCHEME:CODE", "Send to those in a zone. May be repeated"),
    Option("unlocated", nil, "With an area, also send to devices that have no recent fix"),
    Option("ttl", "SECONDS", "How long it is worth sending"), Option("at", "TIME", "Send later, at an RFC 3339 time"),
    Option("drill", nil, "Mark it as a drill"),
    Option("json", "FILE", "The alert as the API takes it. Options override it"),
    Option("idempotency-key", "KEY", "Makes it safe to run the command again"),
    Option("dry-run", nil, "Only count the recipients"), Option("no-wait", nil, "Print the id and return"),
  ] + Client.options
) { arguments in
  let (alert, client) = try (draft(from: arguments), Client(arguments))
  guard try !arguments.has("dry-run") else {
    let answer = try await client.call("POST", "/v1/alerts?dry_run=true", body: alert)
    let unlocated = answer["unlocated"]?.int.flatMap { $0 > 0 ? " \($0.grouped) have no recent fix." : nil }
    return say(
      "It would go to \((answer["recipients"]?.int ?? 0).grouped) devices.\(unlocated ?? "") Nothing was sent.")
  }
  var fetch = client.request("POST", "/v1/alerts")
  fetch.body = alert.bytes
  fetch.headers.add("content-type", "application/json")
  if let key = arguments.text("idempotency-key") { fetch.headers.add("idempotency-key", key) }
  let accepted = try await client.send(fetch)
  let id = accepted["id"]?.string ?? ""
  if try arguments.has("no-wait") { return say(id) }
  guard accepted["state"]?.string != "scheduled" else {
    return say("Alert \(id) is scheduled for \(accepted["send_at"]?.string ?? "").")
  }
  say("Alert \(id) is stored. It is sent whether or not this command keeps running.")
  let counts = try await follow(id, with: client)
  let letters = try await client.call("GET", "/v1/alerts/\(id)")["channels"]?["email"]
  let isMailed = ["pending", "accepted"].contains { letters?[$0]?.int ?? 0 > 0 }
  guard counts["accepted"]?.int != 0 || isMailed else {
    throw Problem.invalid(
      counts["targeted"]?.int == 0
        ? "No device matches the audience." : "No push was accepted. See /v1/alerts/\(id)/deliveries.")
  }
}

private func draft(from arguments: Arguments) throws -> JSON {
  func file(_ option: String) throws -> JSON? {
    try arguments.text(option).map { try JSON(parsing: TextDecoder.decode(File.contents(of: $0, limit: 256 << 20))) }
  }
  let circle = try arguments.text("circle").map { text -> JSON in
    let numbers = text.split(separator: ",").map { Double($0.trimmed) }
    guard numbers.count == 3, !numbers.contains(nil), arguments.text("area") == nil else {
      throw UsageError("--circle takes LAT,LON,METRES, such as 40.33,-3.76,800, and no --area beside it.")
    }
    return ["lat": numbers[0], "lon": numbers[1], "radius": numbers[2]]
  }
  var alert = try file("json") ?? [:]
  var audience: JSON = [
    "everyone": try arguments.has("everyone") ? true : nil, "topics": arguments.values["topic"],
    "devices": arguments.values["device"], "apps": arguments.values["app"], "area": try circle ?? file("area"),
    "zones": arguments.values["zone"], "unlocated": try arguments.has("unlocated") ? true : nil,
  ]
  audience = audience.compacted
  let given: JSON = [
    "body": arguments.operands.first, "title": arguments.text("title"), "send_at": arguments.text("at"),
    "priority": try arguments["priority"]?.int(0...5) ?? (alert["priority"] == nil ? 3 : nil),
    "ttl": try arguments["ttl"]?.int(1...28 * 86400), "drill": try arguments.has("drill") ? true : nil,
    "audience": audience == [:] ? nil : audience,
  ]
  for member in given.compacted.members ?? [] { alert[member.name] = member.value }
  guard alert["audience"] != nil else {
    throw UsageError("Say who it is for: --everyone, --topic, --device, --app, --circle, --area or --zone.")
  }
  return alert
}

/// Shows an alert's progress until nothing is pending, and returns its counts.
@discardableResult func follow(_ id: String, with client: Client) async throws -> JSON {
  let clock = SystemClock()
  let start = clock.uptime
  var (lastPending, movedAt, told) = (-1, start, Set<String>())
  defer { ProgressBar.clear() }
  while true {
    let alert = try await client.call("GET", "/v1/alerts/\(id)")
    let counts = alert["counts"] ?? [:]
    let (targeted, pending) = (counts["targeted"]?.int ?? 0, counts["pending"]?.int ?? 0)
    if pending == 0, alert["state"]?.string != "sending" {
      ProgressBar.clear()
      let outcomes = ["accepted", "failed", "expired", "cancelled"].map { "\((counts[$0]?.int ?? 0).grouped) \($0)" }
      say(
        "\(targeted.grouped) targeted: \(outcomes.joined(separator: ", ")), in \(((clock.uptime - start) * 100).rounded() / 100) s."
      )
      if let letters = alert["channels"]?["email"], let count = letters["targeted"]?.int, count > 0 {
        say("By email: \(count.grouped) people, of whom \((letters["failed"]?.int ?? 0).grouped) cannot be written to.")
      }
      return counts
    }
    if pending != lastPending { (lastPending, movedAt) = (pending, clock.uptime) }
    if clock.uptime - movedAt > 2 {
      movedAt = clock.uptime
      // Only an admin may ask why.
      let channels = (try? await client.call("GET", "/v1/status"))?["channels"]?.array ?? []
      for trouble in channels.compactMap({ $0["error"]?.string }) where told.insert(trouble).inserted {
        ProgressBar.clear()
        File.standardError.print("Waiting: \(trouble)")
      }
    }
    ProgressBar.show(targeted - pending, of: targeted, "\((targeted - pending).grouped) of \(targeted.grouped)")
    try await Task.sleep(for: .milliseconds(clock.uptime - start < 5 ? 50 : 250))
  }
}
