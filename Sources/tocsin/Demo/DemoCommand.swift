import FoundationEssentials
import TocsinFormats
import TocsinGeo
import TocsinMockProviders
import TocsinModel
import TocsinNetworking
import TocsinServing
import TocsinSupport

let demoCommand = Command(
  name: "demo", summary: "Send alerts to 10,000 made-up devices, and texts and a call, through mocks",
  options: [
    Option("devices", "N", "How many. Default: 10000"),
    Option("listen", "ADDRESS", "Default: a free port on 127.0.0.1"),
    Option("exit", nil, "Stop after the alert"),
  ],
  action: runDemo)

private let deviceCounts = 1...10_000_000
private let defaultDeviceCount = 10_000

private func runDemo(_ arguments: Arguments) async throws {
  let deviceCount = try arguments["devices"]?.int(deviceCounts) ?? defaultDeviceCount
  let folder = FileManager.default.temporaryDirectory.appending(path: "tocsin-demo-\(Bytes.random(6).hex)").path
  let signals = try await watchSignals()
  let credentials = try MockCredentials(in: folder)
  defer { try? FileManager.default.removeItem(atPath: folder) }
  let mock = try await MockAPNs(tls: credentials.tls(), rules: AppleRules(signers: [credentials.signer]))
  let twilio = try await MockTwilio()
  let key = APIKey.newSecret()
  let gateway = try await startGateway(
    in: folder, listen: arguments.text("listen") ?? "127.0.0.1:0", adminKey: key,
    app: ["apns": credentials.settings(for: mock.address), "webpush": credentials.browserSettings()],
    twilio: twilio.settings)

  let client = Client(url: "http://\(gateway.address)", key: key)
  twilio.change { $0.forwardTo = Endpoint(client.url) }
  let demo = Demo(client: client, mock: mock, twilio: twilio, folder: folder)
  let staysUp = try !arguments.has("exit")
  // Whichever ends first, the wait for a signal or the demo, cancels the other.
  try await withThrowingTaskGroup { group in
    group.addTask {
      for await _ in signals { break }
    }
    group.addTask {
      try await demo.run(devices: deviceCount)
      demo.invite(staysUp: staysUp)
      while staysUp { try await Task.sleep(for: .seconds(Demo.secondsPerHour)) }
    }
    try await group.next()
    group.cancelAll()
  }
  await gateway.stop()
  await mock.stop()
  await twilio.stop()
}

private func startGateway(
  in folder: String, listen: String, adminKey: String, app: JSON, twilio: JSON
) async throws -> Gateway {
  let map: JSON = ["lat": Demo.campus.lat, "lon": Demo.campus.lon, "zoom": 14]
  let settings: JSON = [
    "listen": listen,
    "admin_key_file": "admin.key",
    "name": "Campus safety",
    "map": map,
    "apps": ["demo": app],
    "phone_region": "US",
    "sms": twilio,
    "voice": twilio,
  ]
  try File(writing: "\(folder)/admin.key").write(adminKey.bytes)
  try File(writing: "\(folder)/tocsin.yaml").write(settings.bytes)
  let configuration = try Configuration(file: "\(folder)/tocsin.yaml", environment: [:])
  return try await Gateway(configuration, log: Log(level: .warning))
}
