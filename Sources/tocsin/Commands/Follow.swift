let followCommand = Command(
  name: "follow", operands: "ID", summary: "Follow an alert's newest revision to its final counts",
  options: [Reporter.waitOption, Option.json] + Client.options, action: follow)

private func follow(_ arguments: Arguments) async throws {
  let reporter = try Reporter(arguments, printsJSON: arguments.has("json"))
  let alert = try await reporter.client.call("GET", Reporter.path(ofAlert: arguments.operands[0]))
  try await reporter.follow(alert)
}
