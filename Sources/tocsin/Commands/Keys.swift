import TocsinFormats
import TocsinNetworking
import TocsinSupport

private let makingOptions = [
  Option("role", "ROLE", "publisher, responder or admin. May be repeated. Default: publisher"),
  Option("max-priority", "0-5", "The highest priority that it may send"),
  Option("app", "NAME", "Confine it to an app. May be repeated"),
  Option("topic", "NAME", "Confine it to a topic. May be repeated"),
  Option("zone", "SCHEME:CODE", "Confine it to a zone. May be repeated"),
  Option("expires", "TIME", "When it stops working, as an RFC 3339 time"),
]

let keysCommand = Command(
  name: "keys", operands: "list|make|revoke [NAME|ID]",
  summary: "List the API keys, make one with a name, or revoke one by its id",
  options: makingOptions + [Option.json] + Client.options, action: manageKeys)

private func manageKeys(_ arguments: Arguments) async throws {
  let action = arguments.operands[0]
  if action != "make" { try arguments.refuse(makingOptions, because: "is only for `tocsin keys make`.") }
  switch (action, arguments.operands.dropFirst().first) {
  case ("list", nil): try await listKeys(arguments)
  case ("make", let name?): try await makeKey(named: name, arguments)
  case ("revoke", let id?): try await revokeKey(id, arguments)
  default: throw UsageError("Usage: tocsin keys list, tocsin keys make NAME, or tocsin keys revoke ID.")
  }
}

private func listKeys(_ arguments: Arguments) async throws {
  let keys = try await Client(arguments).items(of: "/v1/keys")
  if try arguments.has("json") { return say(keys.json.description) }
  guard !keys.isEmpty else { return say("There is no key beside the first admin key.") }
  say(columns([["ID", "NAME", "ROLES", "UP TO", "LAST USED", "EXPIRES", "SCOPE"]] + keys.map(cells)))
}

private func cells(of key: JSON) -> [String] {
  let scope = key["scope"]?.compacted.members?.map {
    "\($0.name): \(key["scope"]?.texts(of: $0.name).joined(separator: ", ") ?? "")"
  }
  return [
    key.text(of: "id"), key.text(of: "name"), key.texts(of: "roles").joined(separator: ","),
    String(key.number(of: "max_priority")), key.text(of: "last_used_at").nonEmpty ?? "never",
    key.text(of: "expires_at").nonEmpty ?? "never", scope?.joined(separator: "; ") ?? "all",
  ]
}

/// Standard output gets the secret alone, so that a script can take it.
private func makeKey(named name: String, _ arguments: Arguments) async throws {
  let limits: JSON = [
    "apps": arguments.values["app"], "topics": arguments.values["topic"], "zones": arguments.values["zone"],
  ]
  let scope = limits.compacted
  let request: JSON = [
    "name": name, "roles": arguments.list("role") ?? ["publisher"],
    "max_priority": try arguments["max-priority"]?.int(0...5), "scope": scope == [:] ? nil : scope,
    "expires_at": arguments.text("expires"),
  ]
  let key = try await Client(arguments).call("POST", "/v1/keys", body: request.compacted)
  if try arguments.has("json") { return say(key.description) }
  File.standardError.print("Made the key \(key.text(of: "id")). Its secret is shown only this once.")
  say(key.text(of: "key"))
}

private func revokeKey(_ id: String, _ arguments: Arguments) async throws {
  try await Client(arguments).call("DELETE", "/v1/keys/\(percentEncoded(id))")
  let answer: JSON = ["id": id, "revoked": true]
  say(try arguments.has("json") ? answer.description : "The key \(id) is revoked.")
}
