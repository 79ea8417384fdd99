import TocsinFormats
import TocsinGeo
import TocsinOutbound
import TocsinSupport

extension Demo {
  private struct Template {
    let name: String
    let priority: Int
    let english: String
    let spanish: String
    let audience: JSON
  }

  private static let templates = [
    Template(
      name: "Evacuate",
      priority: 5,
      english: "Leave the building by the nearest exit. Do not use the lifts.",
      spanish: "Salga del edificio por la salida más cercana. No use el ascensor.",
      audience: audience(around: campus, radius: 600)),
    Template(
      name: "Shelter indoors",
      priority: 5,
      english: "Go indoors, close the windows and wait for the all-clear.",
      spanish: "Entre en un edificio, cierre las ventanas y espere al fin de la alerta.",
      audience: audience(around: campus, radius: 1500)),
    Template(
      name: "Closed for weather",
      priority: 3,
      english: "The campus is closed today. Classes are online.",
      spanish: "El campus está cerrado hoy. Las clases son en línea.",
      audience: ["everyone": true]),
  ]

  /// Gives the console something to show: templates, a key, and an official alert that has no place.
  func furnishConsole() async throws {
    for template in Self.templates {
      try await add(template)
    }
    try await client.call("POST", "/v1/keys", body: ["name": "Fire panel, main building", "roles": ["publisher"]])
    try await announceClosedGate()
    try await ingestUnplacedWarning()
  }

  private func add(_ template: Template) async throws {
    let alert: JSON = [
      "priority": template.priority,
      "title": template.name,
      "body": template.english,
      "translations": ["es": ["body": template.spanish]],
      "audience": template.audience,
    ]
    try await client.call("POST", "/v1/templates", body: ["name": template.name, "alert": alert])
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
