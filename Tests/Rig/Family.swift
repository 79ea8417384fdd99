/// A caretaker with a phone, and a dependant with a tracker and a safe zone of 100 m around the campus.
struct Family {
  let site: Site
  let caretaker: User
  let phone: Phone
  let patient: String
  let tracker: Phone

  init(_ site: Site, _ fields: String = "") async throws {
    self.site = site
    caretaker = try await site.person("Ana", fields)
    phone = try await site.register(1, as: caretaker.session)
    patient = try await site.ok("POST /v1/people", "{name: Tomás, dependant: true}", as: caretaker.session).id
    let made = try await site.ok("POST /v1/devices", "{platform: tracker, person: '\(patient)'}", as: caretaker.session)
    tracker = Phone(id: made.id, secret: made["secret"].text, token: "")
    try await call("POST", "safe-zones", "{name: Home, area: \(campus.circle(100))}")
  }

  @discardableResult func call(_ method: String, _ path: String, _ body: String? = nil) async throws -> Reply {
    try await site.ok("\(method) /v1/people/\(patient)/\(path)", body, as: caretaker.session)
  }

  /// Reports fixes so many metres east of home, each `seconds` after the last.
  func walk(_ distances: Double..., every seconds: Double = 100) async throws {
    for metres in distances {
      try await site.pass(seconds)
      try await site.locate(tracker, at: east(metres))
      try await site.settle()
    }
  }

  /// Links a further caretaker, who has a phone.
  func invite(_ name: String, _ fields: String = "") async throws -> (user: User, phone: Phone, link: String) {
    let user = try await site.person(name)
    let code = try await call("POST", "pairing-codes")["code"].text
    let link = try await site.ok("POST /v1/care-links", "{code: '\(code.lowercased())'}", as: user.session).id
    return (user, try await site.register(2, fields, as: user.session), link)
  }

  /// The kinds and priorities that a phone got, such as `zone_exit 4`.
  func told(_ other: Phone? = nil) -> [String] {
    let stamps = site.heard(by: other ?? phone, "tocsin").filter { $0.at("kind") != "care_link" }
    return stamps.map { "\($0.at("kind").text) \($0.at("priority"))" }
  }
}
