import TocsinNetworking
import TocsinSupport

let exportCommand = Command(
  name: "export", summary: "Write all devices to standard output, without positions",
  options: [Option("format", "csv|jsonl", "Default: csv")] + Client.options, action: exportDevices)

private func exportDevices(_ arguments: Arguments) async throws {
  let client = try Client(arguments)
  let format = arguments.text("format") ?? "csv"
  try await client.download("/v1/devices/export?format=\(percentEncoded(format))", to: .standardOutput)
}
