/// How places are looked up, and how an alert points each recipient to the nearest one.
@Suite struct PlaceTests {
  private let here = "lat=\(campus.lat)&lon=\(campus.lon)"

  @Test(arguments: dialects)
  func `places are found by kind, building, floor, group and name, and follow their edits`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let door = try await site.place("Door", "exit", at: east(100), "building: Library, floor: '0'")
      try await site.place("Stairs", "Exit", at: east(-200), "building: Library, floor: '1'")
      try await site.place(
        "Clínica", "health centre", at: east(50), "building: Annex, groups: [student, staff+Mutual], phone: '112'")

      let nearest = try await site.placeNames("/nearest?\(here)")
      let onFirstFloor = try await site.placeNames("/nearest?\(here)&building=library&floor=1")
      let buildings = try await site.placeNames("/buildings?\(here)")
      let byName = try await site.placeNames("?search=CLINICA")
      #expect(nearest == ["Clínica", "Door", "Stairs"])
      #expect(onFirstFloor == ["Stairs"])
      #expect(buildings == ["Annex", "Library"])
      #expect(byName == ["Clínica"])

      let forStudent = try await site.placeNames("/serving?role=student&insurance=other")
      let forUninsuredStaff = try await site.placeNames("/serving?role=staff")
      let forInsuredStaff = try await site.placeNames("/serving?role=staff&insurance=mutual")
      #expect(forStudent.count == 1)
      #expect(forUninsuredStaff.isEmpty)
      #expect(forInsuredStaff.count == 1)

      let moved = try await site.ok("PATCH /v1/places/\(door)", "{\(east(300).fields), floor: null}")
      let exitsAfterMove = try await site.placeNames("/nearest?\(here)&kind=exit")
      #expect(moved["building"] == "Library")
      #expect(moved["floor"] == .null)
      #expect(exitsAfterMove == ["Stairs", "Door"])

      try await site.ok("DELETE /v1/places/\(door)")
      let exitsAfterDeletion = try await site.placeNames("/nearest?\(here)&kind=exit")
      #expect(exitsAfterDeletion == ["Stairs"])
    }
  }

  @Test(arguments: dialects)
  func `each push names its own nearest place, and a request for help the defibrillator`(dialect: Dialect) async throws
  {
    try await withSite(dialect) { site in
      /// The body of one of a phone's pushes, which count from 0.
      func push(_ number: Int, to phone: Phone) throws -> String {
        try #require(site.heard(by: phone).dropFirst(number).first).text
      }

      let withoutPlaces = try await site.call("POST /v1/alerts", raw: site.draft(5, "nearest: assembly_point"))
      #expect(withoutPlaces.refuses(400, "no place"))

      try await site.place("North \"car\" park", "assembly_point", at: campus.moved(north: 85, east: 85))
      try await site.place("Field", "assembly_point", at: east(900))
      try await site.place("Gym", "aed", at: east(-60))
      let near = try await site.register(1, at: campus)
      let spanish = try await site.register(2, at: east(1000), "language: es")
      let unlocated = try await site.register(3)
      let stale = try await site.register(4)
      try await site.locate(stale, at: east(850), age: 7200)

      try await site.send(5, "nearest: assembly_point")
      let fromOldFix = try push(0, to: stale)
      let list = try await site.list(of: near)
      #expect(site.heard(by: near) == ["Leave now.\nNearest assembly point: North 'car' park, 120 m NE"])
      #expect(site.heard(by: spanish) == ["Leave now.\nPunto de encuentro más cerca: Field, 100 m O"])
      #expect(site.heard(by: unlocated) == ["Leave now."])
      #expect(fromOldFix.hasSuffix("Field, 50 m E (from your last known position)"))
      #expect(list["items.0.directions"].text.hasSuffix("120 m NE"))

      let tooLongForPush = String(repeating: "long ", count: 2000)
      try await site.send(5, "nearest: assembly_point, body: \(tooLongForPush)")
      let shortened = try push(1, to: near)
      #expect(shortened.hasSuffix("…\nNearest assembly point: North 'car' park, 120 m NE"))

      try await site.ok("POST /v1/help-requests", "{location: {\(campus.fields)}}", as: near.secret)
      try await site.settle()
      let receipt = try push(2, to: near)
      let requests = try await site.ok("GET /v1/help-requests")
      #expect(receipt.hasSuffix("Nearest defibrillator: Gym, 60 m W"))
      #expect(requests["items.0.defibrillator"] == "Nearest defibrillator: Gym, 60 m W")
    }
  }
}
