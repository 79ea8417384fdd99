@Suite struct PersonalDataTests {
  @Test(arguments: dialects)
  func `an export has a person's data, and deleting leaves none`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let family = try await Family(site)
      try await family.call("POST", "bookmarks", "{name: Bakery, \(campus.fields)}")
      try await family.walk(0, 300)

      let caretakersData = try await site.ok("GET /v1/people/me/export", as: family.caretaker.session)
      #expect(caretakersData["alerts.*.kind"] == ["zone_exit"])
      #expect(caretakersData["devices.*.id"] == [family.phone.id].json)
      #expect(!caretakersData.body.text.contains("scrypt"))

      let patientsData = try await family.call("GET", "export")
      #expect(patientsData["history"].array?.count == 2)
      #expect(patientsData["safe_zones"].array?.count == 1)
      #expect(patientsData["bookmarks"].array?.count == 1)
      #expect(patientsData["devices.0.positions"].array?.count == 1)

      try await site.ok("DELETE /v1/people/me", as: family.caretaker.session)
      let tables: [SQL] = [
        "people", "sessions", "devices", "positions", "history", "safe_zones", "bookmarks",
        "revisions WHERE content <> '{}'",
      ]
      for table in tables {
        let rows = try site.count("SELECT COUNT(*) FROM \(table)")
        #expect(rows == 0, "\(table)")
      }
    }
  }
}
