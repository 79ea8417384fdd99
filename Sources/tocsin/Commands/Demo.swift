import FoundationEssentials
import People
import Server
import TocsinFormats
import TocsinGeo
import TocsinMockProviders
import TocsinNetworking
import TocsinSupport

let demoCommand = Command(
  name: "demo", summary: "Send an alert to 10,000 made-up devices through a mock of APNs",
  options: [
    Option("devices", "N", "How many. Default: 10000"),
    Option("listen", "ADDRESS", "Default: a free port on 127.0.0.1"),
    Option("exit", nil, "Stop after the alert"),
  ]
) { arguments in
  let count = try arguments["devices"]?.int(1...10_000_000) ?? 10_000
  let folder = FileManager.default.temporaryDirectory.appending(path: "tocsin-demo-\(Bytes.random(6).hex)").path
  let signals = try await watchSignals()
  let credentials = try MockCredentials(in: folder)
  defer { try? FileManager.default.removeItem(atPath: folder) }
  let mock = try await MockAPNs(tls: credentials.tls(), rules: AppleRules(signers: [credentials.signer]))
  let key = APIKey.newSecret()
  let settings: JSON = [
    "listen": arguments.text("listen") ?? "127.0.0.1:0", "admin_key_file": "admin.key", "name": "Campus safety",
    "map": ["lat": Demo.campus.lat, "lon": Demo.campus.lon, "zoom": 14] as JSON,
    "apps": ["demo": ["apns": credentials.settings(for: mock.address)] as JSON] as JSON,
  ]
  try File(writing: "\(folder)/admin.key").write(key.bytes)
  try File(writing: "\(folder)/tocsin.yaml").write(settings.bytes)
  let gateway = try await Gateway(
    Configuration(file: "\(folder)/tocsin.yaml", environment: [:]), log: Log(level: .warning))
  let demo = Demo(client: Client(url: "http://\(gateway.address)", key: key), mock: mock, folder: folder)
  let staysUp = try !arguments.has("exit")
  try await withThrowingTaskGroup { group in
    group.addTask { for await _ in signals { break } }
    group.addTask {
      try await demo.run(devices: count)
      demo.invite(staysUp: staysUp)
      while staysUp { try await Task.sleep(for: .seconds(3600)) }
    }
    try await group.next()
    group.cancelAll()
  }
  await gateway.stop()
  await mock.stop()
}

struct Demo {
  static let campus = Coordinate(lat: 40.3325, lon: -3.766)

  let client: Client
  let mock: MockAPNs
  let folder: String

  func run(devices count: Int) async throws {
    say("Tocsin runs at \(client.url), and a strict mock of APNs at https://\(mock.address).\n")
    let file = try File(writing: "\(folder)/devices.csv")
    try file.write("token,language,topics,lat,lon\n".bytes)
    for numbers in Array(0..<count).chunks(of: 10_000) {
      let rows = numbers.map { number in
        let home = Self.campus.moved(north: .random(in: -2000...2000), east: .random(in: -2000...2000))
        let (language, topic) = (number % 4 == 0 ? "es" : "en", number % 1000 == 0 ? "wardens" : "students")
        return "\(Bytes.random(32).hex),\(language),\(topic),\(home.lat),\(home.lon)\n"
      }
      try file.write(rows.joined().bytes)
    }
    let report = try await upload(file.path, to: "/v1/devices/import", with: client)
    say(
      "Imported \((report["imported"]?.int ?? 0).grouped) devices.\n\nSending a flood warning at priority 5 to everyone, over HTTP/2 and TLS."
    )
    try await send([
      "priority": 5, "title": "Flood", "body": "Leave the ground floor.", "audience": ["everyone": true] as JSON,
      "translations": ["es": ["title": "Inundación", "body": "Abandone la planta baja."]],
    ])
    let state = mock.state
    say("The mock checked and took \(state.accepted.grouped) pushes on \(state.connections) connections. The last one:")
    say("  \(state.pushes.last?.body.text ?? "")")
    try await buildCampus()
    try await walkPatientOut()
    try await furnish()
  }

  func send(_ alert: JSON) async throws {
    var alert = alert
    alert["author"] = "Safety office".json
    try await follow(client.call("POST", "/v1/alerts", body: alert)["id"]?.string ?? "", with: client)
  }

  func invite(staysUp: Bool) {
    let seen = mock.state.received
    say(
      """
      \(staysUp ? "Try this in another terminal" : "Without --exit the server stays up, and you can try this"):

        curl \(client.url)/v1/alerts -H 'Authorization: Bearer \(client.key)' \\
          --json '{"priority": 3, "body": "Meet at the north gate.", "audience": {"topics": ["wardens"]}}'
        curl \(client.url)/v1/feed

      """)
    guard staysUp else { return }
    say("The console is at \(client.url)/console. Sign in as \(Self.email) with the password \(password)\n")
    say("The first pushes of each alert show here. Ctrl-C ends the demo and removes its files.")
    Task { await showPushes(after: seen) }
  }

  private func showPushes(after start: Int) async {
    var seen = start
    while (try? await Task.sleep(for: .milliseconds(300))) != nil {
      let state = mock.state
      for push in state.pushes.suffix(max(0, state.received - seen)).prefix(3) {
        say("  \(push.token.prefix(8))… got \(push.payload["aps"]?["alert"] ?? .null)")
      }
      if state.received - seen > 3 { say("  and \((state.received - seen - 3).grouped) more") }
      seen = state.received
    }
  }
}
