import Glibc
import TocsinFormats
import TocsinGeo
import TocsinSupport

extension Demo {
  /// An invented campus, and an alert that tells each person where to go on it.
  func buildCampus() async throws {
    let points: [(kind: String, name: String, north: Double, east: Double, more: JSON)] = [
      ("assembly_point", "North car park", 380, 120, [:]), ("assembly_point", "Sports field", -350, -260, [:]),
      ("exit", "Library, main door", 20, -15, ["building": "Library", "floor": "0"]),
      ("exit", "Laboratories, east stairs", -140, 310, ["building": "Laboratories", "floor": "0"]),
      ("defibrillator", "Gym reception", -280, 90, ["building": "Gym", "opening_hours": "07:00-22:00"]),
      ("health_centre", "Student clinic", 190, -330, ["groups": ["student"], "phone": "+34 000 000 000"]),
    ]
    for (kind, name, north, east, more) in points {
      var (place, position) = (more, Self.campus.moved(north: north, east: east))
      (place["kind"], place["name"], place["lat"], place["lon"]) = (
        kind.json, name.json, position.lat.json, position.lon.json
      )
      _ = try await client.call("POST", "/v1/places", body: place)
    }
    for (name, side) in [("Rose garden", 1.0), ("Pond", -1)] {
      let ring = [(4.0, 0.0), (4, 120), (70, 120), (70, 0), (4, 0)].map {
        Self.campus.moved(north: 200 + $0 * side, east: 380 + $1)
      }
      let outline: JSON = ["type": "Polygon", "coordinates": [ring.map { [$0.lon, $0.lat] }]]
      let place = try await client.call(
        "POST", "/v1/places", body: ["kind": "exhibit", "name": name, "outline": outline])
      let guide: JSON = [
        "title": name, "text": "An invented corner of an invented campus. Its guide is edited in the console.",
      ]
      _ = try await client.call("PUT", "/v1/guides/\(place["id"]?.string ?? "")/en/adult", body: guide)
    }

    say("\nSending a gas leak warning to those within 500 m of the library, each with their own way out.")
    let area: JSON = ["lat": Self.campus.lat, "lon": Self.campus.lon, "radius": 500]
    try await send([
      "priority": 4, "title": "Gas leak", "body": "Stay away from the library.", "audience": ["area": area],
      "nearest": "assembly_point",
    ])
    if let alert = mock.state.pushes.last?.payload["aps"]?["alert"], alert["title"]?.string == "Gas leak" {
      say("  \(alert["body"] ?? .null)")
    }
  }

  /// One lap of the campus.
  func addRun(as runner: Client) async throws {
    let start = SystemClock().now - 86400
    let points = (0...180).map { step in
      let angle = Double(step) * .pi / 90
      let point = Self.campus.moved(north: (480 + 60 * sin(3 * angle)) * cos(angle), east: 700 * sin(angle))
      return
        #"<trkpt lat="\#(point.lat)" lon="\#(point.lon)"><ele>\#(660 + 14 * sin(angle) + 4 * sin(4 * angle))</ele><time>\#(start + Double(step * 7))</time></trkpt>"#
    }
    var fetch = runner.request("POST", "/v1/runs")
    fetch.body = "<gpx><trk><name>Round the campus</name><trkseg>\(points.joined())</trkseg></trk></gpx>".bytes
    _ = try await runner.send(fetch)
  }
}
