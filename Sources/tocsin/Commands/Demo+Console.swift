import TocsinFormats
import TocsinGeo
import TocsinSupport

extension Demo {
  /// Gives the console something to show: templates, a key, and an official alert that has no place.
  func furnish() async throws {
    func circle(north: Double, east: Double, _ radius: Int) -> JSON {
      let centre = Self.campus.moved(north: north, east: east)
      return ["area": ["lat": centre.lat, "lon": centre.lon, "radius": radius] as JSON]
    }
    let templates: [(String, Int, String, String, JSON)] = [
      (
        "Evacuate", 5, "Leave the building by the nearest exit. Do not use the lifts.",
        "Salga del edificio por la salida más cercana. No use el ascensor.", circle(north: 0, east: 0, 600)
      ),
      (
        "Shelter indoors", 5, "Go indoors, close the windows and wait for the all-clear.",
        "Entre en un edificio, cierre las ventanas y espere al fin de la alerta.", circle(north: 0, east: 0, 1500)
      ),
      (
        "Closed for weather", 3, "The campus is closed today. Classes are online.",
        "El campus está cerrado hoy. Las clases son en línea.", ["everyone": true]
      ),
    ]
    for (name, priority, english, spanish, audience) in templates {
      let alert: JSON = [
        "priority": priority, "title": name, "body": english, "translations": ["es": ["body": spanish]],
        "audience": audience,
      ]
      _ = try await client.call("POST", "/v1/templates", body: ["name": name, "alert": alert])
    }
    _ = try await client.call("POST", "/v1/keys", body: ["name": "Fire panel, main building", "roles": ["publisher"]])
    let works: JSON = [
      "priority": 2, "author": "Facilities", "title": "North gate closed", "body": "Use the east gate until 18:00.",
      "audience": circle(north: 1200, east: 500, 300),
    ]
    let notice = try await client.call("POST", "/v1/alerts", body: works)["id"]?.string ?? ""
    while try await client.call("GET", "/v1/alerts/\(notice)")["state"]?.string == "sending" {
      try await Task.sleep(for: .milliseconds(20))
    }
    var fetch = client.request("POST", "/v1/ingest")
    fetch.body =
      """
      <alert><identifier>demo-1</identifier><sender>weather@example.org</sender><status>Actual</status><info><event>Wind</event>
      <severity>Moderate</severity><headline>Strong wind this evening</headline><description>Gusts of up to 80 km/h.</description>
      <area><geocode><valueName>DISTRICT</valueName><value>SOUTH</value></geocode></area></info></alert>
      """.bytes
    _ = try await client.send(fetch)
  }

  /// A few days of walks between `places`, which start and end at the first.
  func routine(between places: [Coordinate], until end: Instant) -> [JSON] {
    (1...5).reversed().flatMap { day -> [JSON] in
      let start = end - Double(day) * 86400
      let stops = [(0.0, 0), (14, 0), (14.2, 1), (15, 1), (15.2, 2 + day % 2), (17, 2 + day % 2), (17.3, 0), (23, 0)]
      return stops.map { hour, stop in
        ["lat": places[stop].lat, "lon": places[stop].lon, "accuracy": 12, "time": start + hour * 3600]
      }
    }
  }
}
