import TocsinFormats
import TocsinGeo
import TocsinSupport

extension Demo {
  static let email = "demo@example.org"

  var password: String { String(client.key.suffix(12)) }

  /// Makes a caretaker with a phone, and a patient whose tracker walks out of a safe zone.
  func walkPatientOut() async throws {
    let login: JSON = ["email": Self.email, "password": password]
    var account = login
    account["name"] = "Demo caretaker".json
    let id = try await client.call("POST", "/v1/people", body: account)["id"]?.string ?? ""
    _ = try await client.call("PUT", "/v1/people/\(id)/roles", body: ["roles": ["admin"]])
    let caretaker = Client(
      url: client.url, key: try await client.call("POST", "/v1/sessions", body: login)["token"]?.string ?? "")
    try await addRun(as: caretaker)
    let phone = Bytes.random(32).hex
    _ = try await caretaker.call("POST", "/v1/devices", body: ["platform": "apns", "token": phone])
    let patient =
      try await caretaker.call("POST", "/v1/people", body: ["name": "Grandfather", "dependant": true])["id"]?.string
      ?? ""
    let device = try await caretaker.call("POST", "/v1/devices", body: ["platform": "tracker", "person": patient])
    let home = Self.campus.moved(north: 900, east: -700)
    let (tracker, now) = (Client(url: client.url, key: device["secret"]?.string ?? ""), SystemClock().now)
    let places = [
      home, home.moved(north: 150, east: 320), home.moved(north: -420, east: 260), home.moved(north: -200, east: -380),
    ]
    _ = try await tracker.call(
      "POST", "/v1/devices/\(device["id"]?.string ?? "")/locations", body: routine(between: places, until: now).json)
    let area: JSON = ["lat": home.lat, "lon": home.lon, "radius": 100]
    _ = try await caretaker.call("POST", "/v1/people/\(patient)/safe-zones", body: ["name": "Home", "area": area])
    for (name, place) in zip(["Home", "Bakery", "Day centre", "Park"], places) {
      _ = try await caretaker.call(
        "POST", "/v1/people/\(patient)/bookmarks", body: ["name": name, "lat": place.lat, "lon": place.lon])
    }

    say("\nA patient with a tracker walks away from a safe zone of 100 m.")
    for (minutes, metres, accuracy) in [(50, 0, 8), (6, 300, 400), (3, 130, 10), (0, 260, 10)] {
      let place = home.moved(north: Double(metres) * -0.6, east: Double(metres) * 0.8)
      let fix: JSON = [
        "lat": place.lat, "lon": place.lon, "accuracy": accuracy, "time": now - Double(minutes * 60), "battery": 64,
      ]
      _ = try await tracker.call("POST", "/v1/devices/\(device["id"]?.string ?? "")/locations", body: fix)
      let state = try await caretaker.call("GET", "/v1/people/\(patient)/care")["state"]?.string ?? ""
      say("  A fix \(metres) m from home, give or take \(accuracy) m: \(state)")
    }
    while mock.state.pushes.last(where: { $0.token == phone }) == nil { try await Task.sleep(for: .milliseconds(20)) }
    let alert = mock.state.pushes.last { $0.token == phone }?.payload["aps"]?["alert"]
    say("The caretaker's phone shows: \(alert?["title"]?.string ?? "")\n")
  }
}
