@Suite struct AccessTests {
  private typealias Credential = AccessRule.Credential

  /// A holder of each credential. The person and the device that paths name are replaced when a request deletes them.
  private final class Callers {
    private let site: Site
    private var secrets: [Credential: String] = [.adminKey: Site.admin]
    private var personID = ""
    private var deviceID = ""
    private var peopleMade = 0

    init(at site: Site) async throws {
      self.site = site
      secrets[.publisherKey] = try await site.key("roles: [publisher]")
      secrets[.responderKey] = try await site.key("roles: [responder]")
      secrets[.scopedKey] = try await site.key("roles: [publisher, responder], scope: {topics: [north]}")
      secrets[.backendKey] = try await site.key("roles: [publisher], scope: {apps: [campus]}")
      try await site.ok("PUT /v1/external-people/x", "{name: Known}")
      try await site.ok("PUT /v1/external-people/x", "{name: Known}", as: secrets[.backendKey])
      secrets[.otherDevice] = try await site.register(2).secret
      secrets[.caretaker] = try await site.person("Caretaker").session
      secrets[.otherPerson] = try await site.person("Stranger").session
      let admin = try await site.person("Admin")
      try await site.ok("PUT /v1/people/\(admin.id)/roles", "{roles: [admin]}")
      secrets[.adminPerson] = admin.session
      try await makeOwnPerson()
      try await makeOwnDevice()
    }

    /// Tries a route, such as `GET /v1/people/{id}`, with each credential.
    func admitted(to route: String) async throws -> Set<Credential> {
      var admitted: Set<Credential> = []
      for credential in Credential.allCases {
        let reply = try await attempt(route, with: secrets[credential])
        #expect(reply.status < 500, "\(route)")

        let isTurnedAway = reply.status == 401 || reply.status == 403
        if !isTurnedAway, !reply.refuses(404, "no such person") {
          admitted.insert(credential)
        }
        if ["DELETE /v1/people/{id}", "DELETE /v1/people/{id}/sessions"].contains(route), reply.status == 204 {
          try await makeOwnPerson()
        }
        if route == "DELETE /v1/devices/{id}", reply.status == 204 {
          try await makeOwnDevice()
        }
      }
      return admitted
    }

    private func makeOwnPerson() async throws {
      peopleMade += 1
      let person = try await site.person("Patient\(peopleMade)")
      let code = try await site.ok("POST /v1/people/me/pairing-codes", as: person.session)["code"].text
      try await site.ok("POST /v1/care-links", "{code: '\(code)'}", as: secrets[.caretaker])
      personID = person.id
      secrets[.ownPerson] = person.session
    }

    private func makeOwnDevice() async throws {
      let device = try await site.register(1)
      deviceID = device.id
      secrets[.ownDevice] = device.secret
    }

    /// Sends a request that is good enough to reach the check of who asks.
    private func attempt(_ route: String, with secret: String?) async throws -> Reply {
      let subject = route.contains(" /v1/people") ? personID : deviceID
      var request = route.replacing("{id}", with: subject).replacing(/\{\w+\}/, with: "x")
      // This route publishes even without a body, so its topic has to be in the scope.
      request = request.replacing("/ntfy/x", with: "/ntfy/north")
      // A stream would never end, so it is given a parameter that it refuses.
      if route == "GET /v1/stream" { request += "?x=1" }
      var bearer = secret
      var headers: Headers = ["x-forwarded-for": "192.0.2.1"]

      // Three kinds of tracker have ways of their own to send a secret.
      if route.hasSuffix("osmand") {
        request += "?id=\(secret ?? "")"
      }
      if route.hasSuffix("owntracks"), let secret {
        headers.add("authorization", "Basic " + "x:\(secret)".bytes.base64)
        bearer = nil
      }
      if route.hasSuffix("traccar") {
        return try await site.call(request, "{device: {uniqueId: '\(secret ?? "")'}}", as: nil, headers: headers)
      }
      return try await site.call(request, body(for: route), as: bearer, headers: headers)
    }

    private func body(for route: String) async throws -> String? {
      if route.hasPrefix("GET ") {
        return nil
      }
      if route.contains("safe-zones") {
        return "{name: Home, area: \(campus.circle(100))}"
      }
      if route.hasSuffix("read-marker") {
        let alert = try await site.publish(0, "audience: {topics: [none]}")
        return "{alert: '\(alert)'}"
      }
      return "{}"
    }
  }

  @Test func `every route has a stated rule, and keeps to it for every credential`() async throws {
    try await withSite(.sqlite, "{rate_limits: {exempt: [127.0.0.1]}}") { site in
      let routes = try #require(site.gateway).routes.map { "\($0.method) \($0.path)" }
      let routesWithRule = Set(AccessRule.all.flatMap(\.routes))
      let unmatched = routesWithRule.symmetricDifference(routes)
      #expect(unmatched.isEmpty)

      let callers = try await Callers(at: site)
      for route in routes {
        let rule = AccessRule.all.first { $0.routes.contains(route) }
        let admitted = try await callers.admitted(to: route)
        #expect(admitted == rule?.admits, "\(route)")
      }
    }
  }
}
