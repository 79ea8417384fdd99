import TocsinFormats
import TocsinGeo
import TocsinMockProviders
import TocsinSupport

extension Demo {
  private struct Patient {
    let id: String
    let trackerID: String
    let tracker: Client

    /// Reports one fix, or an array of them.
    func report(_ fixes: JSON) async throws {
      try await tracker.call("POST", "/v1/devices/\(trackerID)/locations", body: fixes)
    }
  }

  private struct Bookmark {
    let name: String
    let position: Coordinate
  }

  /// Where the patient is at some hour of a usual day.
  private struct Stop {
    let hour: Double
    let place: Bookmark
  }

  /// One fix of the walk away from home. The distance and the accuracy are in metres.
  private struct Step {
    let minutesAgo: Int
    let distance: Int
    let accuracy: Int
  }

  static let email = "demo@example.org"

  private static let passwordLength = 12
  private static let daysOfHistory = 5
  private static let safeZoneRadius = 100
  private static let home = Bookmark(name: "Home", position: campus.moved(north: 900, east: -700))
  private static let bakery = Bookmark(name: "Bakery", position: home.position.moved(north: 150, east: 320))
  private static let dayCentre = Bookmark(name: "Day centre", position: home.position.moved(north: -420, east: 260))
  private static let park = Bookmark(name: "Park", position: home.position.moved(north: -200, east: -380))
  private static let walk = [
    Step(minutesAgo: 50, distance: 0, accuracy: 8),
    Step(minutesAgo: 6, distance: 300, accuracy: 400),
    Step(minutesAgo: 3, distance: 130, accuracy: 10),
    Step(minutesAgo: 0, distance: 260, accuracy: 10),
  ]

  var password: String { String(client.key.suffix(Self.passwordLength)) }

  /// Makes a caretaker with a phone, and a patient whose tracker walks out of a safe zone.
  func walkPatientOut() async throws {
    let caretaker = try await addCaretaker()
    try await addRun(as: caretaker)
    try await addAppPatient(of: caretaker, home: Self.home.position)
    let phoneToken = Bytes.random(Self.tokenSize).hex
    try await caretaker.call("POST", "/v1/devices", body: ["platform": "apns", "token": phoneToken])
    let patient = try await addPatient(of: caretaker)
    let now = SystemClock().now
    try await patient.report(Self.history(until: now).json)
    try await addSafeZoneAndBookmarks(for: patient, as: caretaker)

    say("\nA patient with a tracker walks away from a safe zone of \(Self.safeZoneRadius) m.")
    for step in Self.walk {
      try await patient.report(Self.fix(of: step, now: now))
      let care = try await caretaker.call("GET", "/v1/people/\(patient.id)/care")
      say("  A fix \(step.distance) m from home, give or take \(step.accuracy) m: \(care.text(of: "state"))")
    }
    let title = try await waitForTitle(pushedTo: phoneToken)
    say("The caretaker's phone shows: \(title)\n")
  }

  /// Makes the account that the console is opened with, and signs in to it.
  private func addCaretaker() async throws -> Client {
    let login: JSON = ["email": Self.email, "password": password]
    var account = login
    account["name"] = "Demo caretaker".json
    let person = try await client.call("POST", "/v1/people", body: account)
    try await client.call("PUT", "/v1/people/\(person.text(of: "id"))/roles", body: ["roles": ["admin"]])
    let session = try await client.call("POST", "/v1/sessions", body: login)
    return Client(url: client.url, key: session.text(of: "token"))
  }

  private func addPatient(of caretaker: Client) async throws -> Patient {
    let person = try await caretaker.call("POST", "/v1/people", body: ["name": "Grandfather", "dependant": true])
    let id = person.text(of: "id")
    let device = try await caretaker.call("POST", "/v1/devices", body: ["platform": "tracker", "person": id])
    let tracker = Client(url: client.url, key: device.text(of: "secret"))
    return Patient(id: id, trackerID: device.text(of: "id"), tracker: tracker)
  }

  private func addSafeZoneAndBookmarks(for patient: Patient, as caretaker: Client) async throws {
    let centre = Self.home.position
    let area: JSON = ["lat": centre.lat, "lon": centre.lon, "radius": Self.safeZoneRadius]
    try await caretaker.call("POST", "/v1/people/\(patient.id)/safe-zones", body: ["name": "Home", "area": area])
    for bookmark in [Self.home, Self.bakery, Self.dayCentre, Self.park] {
      let body: JSON = ["name": bookmark.name, "lat": bookmark.position.lat, "lon": bookmark.position.lon]
      try await caretaker.call("POST", "/v1/people/\(patient.id)/bookmarks", body: body)
    }
  }

  /// The fixes of a few days, each with a walk that starts and ends at home.
  private static func history(until end: Instant) -> [JSON] {
    var fixes: [JSON] = []
    for daysAgo in (1...daysOfHistory).reversed() {
      let start = end - Double(daysAgo) * secondsPerDay
      let outing = daysAgo.isMultiple(of: 2) ? dayCentre : park
      let stops = [
        Stop(hour: 0, place: home),
        Stop(hour: 14, place: home),
        Stop(hour: 14.2, place: bakery),
        Stop(hour: 15, place: bakery),
        Stop(hour: 15.2, place: outing),
        Stop(hour: 17, place: outing),
        Stop(hour: 17.3, place: home),
        Stop(hour: 23, place: home),
      ]
      for stop in stops {
        let position = stop.place.position
        let time = start + stop.hour * secondsPerHour
        fixes.append(["lat": position.lat, "lon": position.lon, "accuracy": 12, "time": time])
      }
    }
    return fixes
  }

  /// The walk leads south-east in a straight line.
  private static func fix(of step: Step, now: Instant) -> JSON {
    let distance = Double(step.distance)
    let position = home.position.moved(north: distance * -0.6, east: distance * 0.8)
    let time = now - Double(step.minutesAgo * 60)
    return ["lat": position.lat, "lon": position.lon, "accuracy": step.accuracy, "time": time, "battery": 64]
  }
}
