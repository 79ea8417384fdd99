import TocsinFormats
import TocsinGeo
import TocsinSupport

extension Demo {
  private static let patientEmail = "patient@example.org"

  /// Makes someone who signs in to the web app, and whom the caretaker looks after.
  func addAppPatient(of caretaker: Client, home: Coordinate) async throws {
    let login: JSON = ["email": Self.patientEmail, "password": password]
    var account = login
    account["name"] = "Grandmother".json
    try await client.call("POST", "/v1/people", body: account)
    let session = try await client.call("POST", "/v1/sessions", body: login)
    let patient = Client(url: client.url, key: session.text(of: "token"))
    let pairing = try await patient.call("POST", "/v1/people/me/pairing-codes", body: [:])
    try await caretaker.call("POST", "/v1/care-links", body: ["code": pairing.text(of: "code")])
    // Numbers from 555-0100 to 555-0199 are kept for fiction.
    try await caretaker.call("PATCH", "/v1/people/me", body: ["phone": "+1 202 555 0199"])
    try await patient.call(
      "POST", "/v1/people/me/bookmarks", body: ["name": "Home", "home": true, "lat": home.lat, "lon": home.lon])
  }

  /// The links are those of signs, which put a browser anywhere on the campus.
  func inviteToApp() {
    func sign(at point: Coordinate) -> String {
      "\(client.url)/app#/here?lat=\(point.lat.fixed(places: 6))&lon=\(point.lon.fixed(places: 6))"
    }
    say(
      """
      The web app is at \(client.url)/app
        The way out of the library:  \(sign(at: Self.readingRoom))&building=Library&floor=2
        The guide in the garden:     \(sign(at: Self.gardenPath))
        The way home:                open a link above, and sign in as \(Self.patientEmail) with the same password

      """)
  }
}
