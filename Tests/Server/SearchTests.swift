/// Lists are searched without regard to letter case and accents, and alike on both databases.
@Suite struct SearchTests {
  /// What someone types, and the one entry that it must find.
  private static let searches: KeyValuePairs<String, String> = ["évacuation": "Évacuation", "nguyen": "Nguyễn"]
  private static let entries = ["Évacuation", "Nguyễn", "Harbour"]

  private func expectEachIsFound(in list: String, as field: String, at site: Site) async throws {
    for (search, entry) in Self.searches {
      let query = formEncoded([("search", search)])
      let found = try await site.ok("GET \(list)?\(query)")
      #expect(found["items.*.\(field)"] == [entry].json, "\(search)")
    }
  }

  @Test(arguments: dialects)
  func `an alert is found whatever its case and accents`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      for title in Self.entries {
        try await site.publish(3, "title: \(title)")
      }

      try await expectEachIsFound(in: "/v1/alerts", as: "title", at: site)
    }
  }

  @Test(arguments: dialects)
  func `a person is found whatever their name's case and accents`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      for (number, name) in Self.entries.enumerated() {
        let person = "{name: \(name), email: person\(number)@example.org, password: \(User.password)}"
        try await site.ok("POST /v1/people", person, as: nil)
      }

      try await expectEachIsFound(in: "/v1/people", as: "name", at: site)
    }
  }

  @Test(arguments: dialects)
  func `a zone is found whatever its title's case and accents`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      for (number, title) in Self.entries.enumerated() {
        let query = formEncoded([("title", title)])
        try await site.ok("PUT /v1/zones/TOWN/\(number)?\(query)", campus.circle(500))
      }

      try await expectEachIsFound(in: "/v1/zones", as: "title", at: site)
    }
  }
}
