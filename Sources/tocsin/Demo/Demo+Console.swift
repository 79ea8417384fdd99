import TocsinFormats
import TocsinGeo
import TocsinOutbound
import TocsinSupport

extension Demo {
  /// Gives the console something to show: a key, and an official alert that has no place.
  func furnishConsole() async throws {
    try await client.call("POST", "/v1/keys", body: ["name": "Fire panel, main building", "roles": ["publisher"]])
    try await announceClosedGate()
    try await ingestUnplacedWarning()
  }

  private func announceClosedGate() async throws {
    let gate = Self.campus.moved(north: 1200, east: 500)
    let notice: JSON = [
      "priority": 2,
      "author": "Facilities",
      "title": "North gate closed",
      "body": "Use the east gate until 18:00.",
      "audience": Self.audience(around: gate, radius: 300),
    ]
    let id = try await client.call("POST", "/v1/alerts", body: notice).text(of: "id")
    while try await client.call("GET", "/v1/alerts/\(id)").text(of: "state") == "sending" {
      try await Task.sleep(for: Self.pollInterval)
    }
  }

  /// The warning names a district that is not loaded as a zone.
  private func ingestUnplacedWarning() async throws {
    var fetch = client.request("POST", "/v1/ingest")
    fetch.body =
      """
      <alert><identifier>demo-1</identifier><sender>weather@example.org</sender><status>Actual</status><info><event>Wind</event>
      <severity>Moderate</severity><headline>Strong wind this evening</headline><description>Gusts of up to 80 km/h.</description>
      <area><geocode><valueName>DISTRICT</valueName><value>SOUTH</value></geocode></area></info></alert>
      """.bytes
    try await client.send(fetch)
  }
}
