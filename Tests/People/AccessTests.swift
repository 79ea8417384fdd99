@Suite struct AccessTests {
  /// Who gets past each route's rule. A route that is missing here fails the test.
  ///
  /// n: nobody, A: admin key, P: publisher key, R: responder key, d: the device in the path, o: another device,
  /// p: the person in the path, c: their caretaker, s: another person, a: another person who is an admin.
  private static let rules: [String: [String]] = [
    "nAPRdopcsa": [
      "GET /", "GET /alerts/{id}", "GET /console", "GET /app", "GET /app/manifest", "GET /assets/{name}",
      "GET /healthz", "GET /readyz", "GET /v1/places", "GET /v1/places/{id}", "GET /v1/places/nearest",
      "GET /v1/places/serving",
      "GET /v1/places/buildings", "GET /v1/places/facing", "GET /v1/places/kinds", "GET /v1/places/bundle",
      "GET /v1/guides",
      "GET /v1/guides/{subject}", "GET /v1/guide-media/{id}",
      "GET /openapi.json", "GET /v1/feed", "GET /v1/disasters", "GET /v1/news",
      "GET /cap", "GET /cap/{id}", "POST /legacy/saveID", "GET /legacy/printXML",
      "GET /v1/alerts/{id}/area", "POST /v1/devices", "POST /v1/people", "POST /v1/sessions", "GET /v1/sign-in",
      "GET /auth/{provider}",
      "GET /auth/{provider}/callback", "POST /auth/{provider}/callback", "POST /v1/password-resets",
      "POST /v1/password-resets/confirm",
      "POST /v1/email-verifications/confirm", "GET /account/reset", "POST /account/reset", "GET /account/verify",
      "POST /account/verify",
    ],
    "Aa": [
      "GET /v1/devices", "GET /v1/devices/{id}/deliveries", "GET /metrics", "GET /v1/status", "GET /v1/audit",
      "GET /v1/keys", "POST /v1/keys", "DELETE /v1/keys/{id}",
      "POST /v1/devices/import",
      "GET /v1/devices/export", "PUT /v1/zones/{scheme}/{code}", "DELETE /v1/zones/{scheme}/{code}", "GET /v1/people",
      "PUT /v1/people/{id}/roles", "PUT /v1/external-people/{external_id}", "PUT /v1/topics/{name}",
    ],
    "APa": [
      "GET /v1/hazards", "GET /v1/hazards/{id}/photo", "DELETE /v1/hazards/{id}", "POST /api/push", "POST /v1/alerts",
      "GET /v1/alerts", "GET /v1/alerts/{id}", "GET /v1/alerts/{id}/deliveries",
      "POST /v1/alerts/{id}/updates",
      "POST /v1/alerts/{id}/cancel", "POST /v1/alerts/{id}/approve", "POST /v1/ingest", "GET /v1/events",
      "PUT /v1/events/{id}/area",
      "GET /v1/zones", "GET /v1/zones/{scheme}/{code}", "GET /v1/topics", "GET /v1/templates", "POST /v1/templates",
      "DELETE /v1/templates/{id}", "GET /v1/alerts/export",
      "GET /v1/alerts/{id}/reasons", "GET /v1/alerts/{id}/reach", "POST /v1/places", "PATCH /v1/places/{id}",
      "DELETE /v1/places/{id}", "POST /v1/places/import",
      "PUT /v1/guides/{subject}/{language}/{level}", "DELETE /v1/guides/{subject}/{language}/{level}",
      "POST /v1/guide-media",
    ],
    "Ada": [
      "GET /v1/devices/{id}", "PATCH /v1/devices/{id}", "DELETE /v1/devices/{id}", "PUT /v1/devices/{id}/person",
      "DELETE /v1/devices/{id}/person",
    ],
    "d": [
      "GET /v1/devices/{id}/alerts", "POST /v1/devices/{id}/locations", "DELETE /v1/devices/{id}/locations",
      "PUT /v1/devices/{id}/spots", "PUT /v1/devices/{id}/guide", "DELETE /v1/devices/{id}/guide",
    ],
    "do": ["POST /track/owntracks", "POST /track/overland", "GET /track/osmand", "POST /track/osmand"],
    "dopcsa": [
      "POST /v1/alerts/{id}/ack", "POST /v1/sos", "POST /v1/alerts/{id}/check-ins", "GET /v1/alerts/{id}/safe",
      "POST /v1/help-requests",
    ],
    "APRa": ["GET /v1/alerts/{id}/check-ins", "GET /v1/roll-calls"],
    "ARa": [
      "GET /v1/alerts/{id}/check-ins/export", "GET /v1/check-ins/{id}/photo", "GET /v1/help-requests",
      "GET /v1/help-requests/export", "PATCH /v1/help-requests/{id}", "GET /v1/help-requests/{id}/photo",
    ],
    "pcsa": [
      "POST /v1/conversations", "GET /v1/conversations", "DELETE /v1/conversations/{id}",
      "POST /v1/conversations/{id}/messages",
      "GET /v1/conversations/{id}/messages", "PUT /v1/conversations/{id}/read-marker",
      "GET /v1/messages/{id}/attachment",
      "GET /v1/contacts", "POST /v1/contacts", "DELETE /v1/contacts/{person}", "GET /v1/blocks", "POST /v1/blocks",
      "DELETE /v1/blocks/{person}", "POST /v1/hazards",
      "GET /v1/sessions", "DELETE /v1/sessions/{id}", "PUT /v1/password", "POST /v1/email-verifications",
      "GET /v1/care-links",
      "POST /v1/care-links", "DELETE /v1/care-links/{id}", "POST /v1/test-alerts", "GET /v1/geocode", "POST /v1/runs",
      "GET /v1/runs", "POST /v1/runs/live", "GET /v1/runs/totals", "GET /v1/runs/{id}",
      "PATCH /v1/runs/{id}", "DELETE /v1/runs/{id}", "GET /v1/runs/{id}/gpx", "GET /v1/runner", "PUT /v1/runner",
    ],
    "Apca": ["GET /v1/people/{id}"],
    "Apa": ["DELETE /v1/people/{id}"],
    "p": [
      "PATCH /v1/people/{id}", "GET /v1/people/{id}/alerts", "PUT /v1/people/{id}/read-marker",
      "GET /v1/people/{id}/export", "POST /v1/people/{id}/pairing-codes",
    ],
    "pc": [
      "GET /v1/people/{id}/photo", "GET /v1/people/{id}/devices", "DELETE /v1/people/{id}/devices/{device}",
      "GET /v1/people/{id}/care",
      "GET /v1/people/{id}/locations", "POST /v1/people/{id}/refresh", "GET /v1/people/{id}/report",
      "GET /v1/people/{id}/safe-zones",
      "GET /v1/people/{id}/bookmarks", "POST /v1/people/{id}/bookmarks", "PATCH /v1/people/{id}/bookmarks/{bookmark}",
      "DELETE /v1/people/{id}/bookmarks/{bookmark}",
    ],
    "c": [
      "PATCH /v1/people/{id}/care", "POST /v1/people/{id}/safe-zones", "PATCH /v1/people/{id}/safe-zones/{zone}",
      "DELETE /v1/people/{id}/safe-zones/{zone}",
    ],
  ]

  @Test func `every route has a stated rule, and keeps to it for every credential`() async throws {
    try await withSite(.sqlite, "{rate_limits: {exempt: [127.0.0.1]}}") { site in
      var secrets: [Character: String] = ["A": Site.admin]
      (secrets["P"], secrets["R"]) = try await (site.key("roles: [publisher]"), site.key("roles: [responder]"))
      secrets["o"] = try await site.register(2).secret
      for letter in "csa" {
        let user = try await site.person("Person\(letter)")
        secrets[letter] = user.session
        if letter == "a" { try await site.ok("PUT /v1/people/\(user.id)/roles", "{roles: [admin]}") }
      }
      var (patient, device, generation) = (User?.none, Phone?.none, 0)
      let routes = try #require(site.gateway).routes
      #expect(Set(Self.rules.values.joined()).symmetricDifference(routes.map { "\($0.method) \($0.path)" }) == [])
      for route in routes {
        let name = "\(route.method) \(route.path)"
        var passed = ""
        for letter in "nAPRdopcsa" {
          if patient == nil {
            generation += 1
            patient = try await site.person("Patient\(generation)")
            let code = try await site.ok("POST /v1/people/me/pairing-codes", as: patient?.session)["code"].text
            try await site.ok("POST /v1/care-links", "{code: '\(code)'}", as: secrets["c"])
          }
          if device == nil { device = try await site.register(1) }
          (secrets["p"], secrets["d"]) = (patient?.session, device?.secret)
          let subject = route.path.hasPrefix("/v1/people") ? patient?.id : device?.id
          let path = route.path.replacing("{id}", with: subject ?? "").replacing(/\{\w+\}/, with: "x")
          let reply = try await attempt(route, path: path, with: secrets[letter], someID: device?.id ?? "", at: site)
          #expect(reply.status < 500, "\(name)")
          if ![401, 403].contains(reply.status), !reply.refuses(404, "no such person") { passed.append(letter) }
          if name == "DELETE /v1/people/{id}", reply.status == 204 { patient = nil }
          if name == "DELETE /v1/devices/{id}", reply.status == 204 { device = nil }
        }
        #expect(Self.rules[passed]?.contains(name) == true, "\(name) lets in \(passed)")
      }
    }
  }

  /// With a body that is good enough to reach the check of who asks.
  private func attempt(_ route: Route, path: String, with secret: String?, someID: String, at site: Site) async throws
    -> Reply
  {
    var (path, secret, body, headers) = (path, secret, "{}", ["x-forwarded-for": "192.0.2.1"] as Headers)
    if path.hasSuffix("osmand") { path += "?id=\(secret ?? "")" }
    if path.hasSuffix("owntracks"), let password = secret.take() {
      headers.add("authorization", "Basic " + "x:\(password)".bytes.base64)
    }
    if path.contains("safe-zones") { body = "{name: Home, area: \(campus.circle(100))}" }
    if path.hasSuffix("read-marker") { body = "{alert: '\(try await site.publish(0, "audience: {topics: [none]}"))'}" }
    return try await site.call(
      "\(route.method) \(path)", route.method == "GET" ? nil : body, as: secret, headers: headers)
  }
}
