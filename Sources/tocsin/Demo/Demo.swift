import TocsinFormats
import TocsinGeo
import TocsinMockProviders
import TocsinNetworking
import TocsinSupport

/// A tour of Tocsin on an invented campus. It uses the server through the API, as any client does.
struct Demo {
  static let campus = Coordinate(lat: 40.3325, lon: -3.766)
  static let secondsPerHour = 3600.0
  static let secondsPerDay = 24 * secondsPerHour
  /// An APNs token has this many bytes.
  static let tokenSize = 32
  /// The demo looks this often for something that it waits for.
  static let pollInterval = Duration.milliseconds(20)

  /// The devices are up to this many metres north, south, east or west of the campus.
  private static let spread = 2000.0
  private static let rowsPerWrite = 10_000
  private static let devicesPerSpanishReader = 4
  private static let devicesPerWarden = 1000
  /// The first few pushes that have arrived are shown at each interval, and the rest are counted.
  private static let showingInterval = Duration.milliseconds(300)
  private static let pushesShown = 3

  let client: Client
  let mock: MockAPNs
  let twilio: MockTwilio
  let folder: String

  func run(devices count: Int) async throws {
    say("Tocsin runs at \(client.url), and a strict mock of APNs at https://\(mock.address).\n")
    try await importDevices(count: count)
    try await warnOfFlood()
    try await buildCampus()
    try await climbLadder()
    try await walkPatientOut()
    try await furnishConsole()
  }

  func send(_ alert: JSON) async throws {
    var alert = alert
    alert["author"] = "Safety office".json
    let accepted = try await client.call("POST", "/v1/alerts", body: alert)
    try await AlertFollower(client: client).followPushes(of: accepted.text(of: "id"))
  }

  func waitForTitle(pushedTo token: String) async throws -> String {
    while true {
      if let push = mock.state.pushes.last(where: { $0.token == token }) {
        return push.payload["aps"]?["alert"]?.text(of: "title") ?? ""
      }
      try await Task.sleep(for: Self.pollInterval)
    }
  }

  /// An audience of those within `radius` metres of a point.
  static func audience(around centre: Coordinate, radius: Int) -> JSON {
    let area: JSON = ["lat": centre.lat, "lon": centre.lon, "radius": radius]
    return ["area": area]
  }

  private func importDevices(count: Int) async throws {
    let file = try File(writing: "\(folder)/devices.csv")
    try file.write("token,language,topics,lat,lon\n".bytes)
    for numbers in Array(0..<count).chunks(of: Self.rowsPerWrite) {
      try file.write(numbers.map(Self.deviceRow).joined().bytes)
    }
    let report = try await client.upload(file.path, to: "/v1/devices/import")
    say("Imported \(report.number(of: "imported").grouped) devices.")
  }

  private static func deviceRow(number: Int) -> String {
    let home = campus.moved(north: .random(in: -spread...spread), east: .random(in: -spread...spread))
    let language = number.isMultiple(of: devicesPerSpanishReader) ? "es" : "en"
    let topic = number.isMultiple(of: devicesPerWarden) ? "wardens" : "students"
    return "\(Bytes.random(tokenSize).hex),\(language),\(topic),\(home.lat),\(home.lon)\n"
  }

  private func warnOfFlood() async throws {
    say("\nSending a flood warning at priority 5 to everyone, over HTTP/2 and TLS.")
    try await send([
      "priority": 5,
      "title": "Flood",
      "body": "Leave the ground floor.",
      "audience": ["everyone": true],
      "translations": ["es": ["title": "Inundación", "body": "Abandone la planta baja."]],
    ])
    let state = mock.state
    say("The mock checked and took \(state.accepted.grouped) pushes on \(state.connections) connections. The last one:")
    say("  \(state.pushes.last?.body.text ?? "")")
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
    inviteToApp()
    say("The first pushes of each alert show here. Ctrl-C ends the demo and removes its files.")
    Task { await showPushes(after: seen) }
  }

  private func showPushes(after start: Int) async {
    var seen = start
    while (try? await Task.sleep(for: Self.showingInterval)) != nil {
      let state = mock.state
      let newCount = max(0, state.received - seen)
      for push in state.pushes.suffix(newCount).prefix(Self.pushesShown) {
        say("  \(push.token.prefix(8))… got \(push.payload["aps"]?["alert"] ?? .null)")
      }
      if newCount > Self.pushesShown { say("  and \((newCount - Self.pushesShown).grouped) more") }
      seen = state.received
    }
  }
}
