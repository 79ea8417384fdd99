import TocsinFormats
import TocsinGeo
import TocsinMockProviders
import TocsinSupport

extension Demo {
  private struct Place {
    let kind: String
    let name: String
    let position: Coordinate
    var details: JSON = [:]
  }

  static let readingRoom = campus.moved(north: 12, east: -8)
  /// On the path between the two exhibits.
  static let gardenPath = campus.moved(north: 201, east: 440)

  private static let places = [
    Place(kind: "assembly_point", name: "North car park", position: campus.moved(north: 380, east: 120)),
    Place(kind: "assembly_point", name: "Sports field", position: campus.moved(north: -350, east: -260)),
    Place(
      kind: "exit", name: "Library, main door", position: campus.moved(north: 20, east: -15),
      details: ["building": "Library", "floor": "0"]),
    Place(
      kind: "exit", name: "West stairs", position: campus.moved(north: 5, east: -30),
      details: ["building": "Library", "floor": "2"]),
    Place(
      kind: "exit", name: "East fire escape", position: campus.moved(north: 10, east: 28),
      details: ["building": "Library", "floor": "2"]),
    Place(kind: "sign", name: "Reading room", position: readingRoom, details: ["building": "Library", "floor": "2"]),
    Place(
      kind: "exit", name: "Laboratories, east stairs", position: campus.moved(north: -140, east: 310),
      details: ["building": "Laboratories", "floor": "0"]),
    Place(
      kind: "defibrillator", name: "Gym reception", position: campus.moved(north: -280, east: 90),
      details: ["building": "Gym", "opening_hours": "07:00-22:00"]),
    Place(
      kind: "health_centre", name: "Student clinic", position: campus.moved(north: 190, east: -330),
      details: ["groups": ["student", "staff+mutual"], "phone": "+34 000 000 000"]),
  ]

  /// Adds the places of the campus, and sends an alert that tells each person where to go on it.
  func buildCampus() async throws {
    for place in Self.places {
      try await add(place)
    }
    try await addExhibit(named: "Rose garden", nearEdge: 204, farEdge: 270)
    try await addExhibit(named: "Pond", nearEdge: 196, farEdge: 130)
    try await addOrchids()
    try await addManual()
    try await warnOfGasLeak()
  }

  private func add(_ place: Place) async throws {
    var body = place.details
    body["kind"] = place.kind.json
    body["name"] = place.name.json
    body["lat"] = place.position.lat.json
    body["lon"] = place.position.lon.json
    try await client.call("POST", "/v1/places", body: body)
  }

  /// Adds a rectangle with a guide, beside a path that runs east. Its edges are in metres north of the campus.
  private func addExhibit(named name: String, nearEdge: Double, farEdge: Double) async throws {
    let westEdge = 380.0
    let eastEdge = 500.0
    let ring = [
      Self.campus.moved(north: nearEdge, east: westEdge),
      Self.campus.moved(north: nearEdge, east: eastEdge),
      Self.campus.moved(north: farEdge, east: eastEdge),
      Self.campus.moved(north: farEdge, east: westEdge),
      Self.campus.moved(north: nearEdge, east: westEdge),
    ]
    let outline: JSON = ["type": "Polygon", "coordinates": [ring.map { [$0.lon, $0.lat] }]]
    try await addGuide(about: ["name": name, "outline": outline])
  }

  /// A second exhibit in the rose garden's enclosure.
  private func addOrchids() async throws {
    let position = Self.campus.moved(north: 230, east: 440)
    try await addGuide(about: ["name": "Orchids", "lat": position.lat, "lon": position.lon])
  }

  private func addGuide(about facts: JSON) async throws {
    var exhibit = facts
    exhibit["kind"] = "exhibit".json
    exhibit["site"] = "Botanical garden".json
    let place = try await client.call("POST", "/v1/places", body: exhibit)
    let guide: JSON = [
      "title": facts["name"],
      "text": "An invented corner of an invented campus. Its guide is edited in the console.",
    ]
    try await client.call("PUT", "/v1/guides/\(place.text(of: "id"))/en/adult", body: guide)
  }

  private func addManual() async throws {
    let steps = [
      "Leave your things, and close the door.", "Take the stairs, and not the lift.", "Wait at the assembly point.",
    ]
    let manual: JSON = ["title": "When the alarm sounds", "text": "An example. Write your own.", "steps": steps]
    try await client.call("PUT", "/v1/guides/evacuation/en/adult", body: manual)
  }

  private func warnOfGasLeak() async throws {
    say("\nSending a gas leak warning to those within 500 m of the library, each with their own way out.")
    try await send([
      "priority": 4,
      "title": "Gas leak",
      "body": "Stay away from the library.",
      "audience": Self.audience(around: Self.campus, radius: 500),
      "nearest": "assembly_point",
    ])
    if let alert = mock.state.pushes.last?.payload["aps"]?["alert"], alert.text(of: "title") == "Gas leak" {
      say("  \(alert["body"] ?? .null)")
    }
  }
}
