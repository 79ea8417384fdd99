/// What the imports assume of a file, and how they say so.
@Suite struct ImportReadingTests {
  /// "市役所" in Shift_JIS.
  private let cityHall: Bytes = [0x8E, 0x73, 0x96, 0xF0, 0x8F, 0x8A]

  @Test func `each import takes an encoding, and says when it has guessed one`() async throws {
    let files = [
      "places/import?kind=aed": "lat,lon,name\n1,2,".bytes + cityHall,
      "people/import?source=town": "id,name\n1,".bytes + cityHall,
      "devices/import?app=campus": "token,topics\n\(token(1)),".bytes + cityHall,
      "zones/import?scheme=W": #"{"geometry": \#(CAP.square(around: campus)), "properties": {"name": ""#.bytes
        + cityHall + #""}}"#.bytes,
    ]
    try await withSite { site in
      for (route, file) in files {
        let guessed = try await site.ok("POST /v1/\(route)", raw: file)
        let named = try await site.ok("POST /v1/\(route)&charset=Shift_JIS", raw: file)
        let wrong = try await site.call("POST /v1/\(route)&charset=UTF-8", raw: file)

        #expect(guessed["encoding"] == "Windows-1252", "\(route)")
        #expect(guessed["notes.0"].text.contains("`charset`"), "\(route)")
        #expect(named["encoding"] == "Shift_JIS", "\(route)")
        #expect(wrong.refuses(400, "is not UTF-8"), "\(route)")
      }
      for list in ["places", "people", "topics", "zones"] {
        #expect(try await site.ok("GET /v1/\(list)").body.text.contains("市役所"), "\(list)")
      }
      #expect(try await site.call("POST /v1/devices/import?charset=runes", raw: cityHall).refuses(400, "`charset`"))
    }
  }

  @Test func `places whose names were not found say so`() async throws {
    try await withSite { site in
      let answer = try await site.ok("POST /v1/places/import?kind=aed", raw: "Whereabouts,lat,lon\nGym,1,2\n".bytes)

      #expect(answer["ignored_columns"] == ["Whereabouts"])
      #expect(answer["notes.0"].text.contains("name:Whereabouts"))
    }
  }

  @Test(arguments: dialects)
  func `a topic joins one that differs only in case, and otherwise keeps its spelling`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      try await site.register(1, "topics: [staff]")
      let rows = "token,topics\n\(token(2)),Staff\n\(token(3)),NightShift\n\(token(4)),NIGHTSHIFT\n"
      let answer = try await site.ok("POST /v1/devices/import", raw: rows.bytes)
      try await site.ok("POST /v1/people/import?source=office", raw: "id,name,topics\n1,Ana,nightshift\n".bytes)

      #expect(try await site.dryRun("topics: [staff]")["recipients"] == 2)
      let night = try await site.dryRun("topics: [NightShift]")
      #expect(night["recipients"] == 2)
      #expect(night["people.targeted"] == 1)
      #expect(answer["notes"].array?.count == 2)
    }
  }

  @Test(arguments: ["NULL", "null", "#N/A", "\\N", "N/A", "NaN", "#VALUE!"])
  func `a word for no value is an empty cell`(word: String) async throws {
    try await withSite { site in
      let device = "token,language,topics,lat,lon\n\(token(1)),\(word),\(word),\(word),\(word)\n"
      try await site.ok("POST /v1/devices/import", raw: device.bytes)
      let person = "id,first_name,last_name,language\n1,Ana,\(word),\(word)\n2,Jo,Null,no\n"
      try await site.ok("POST /v1/people/import?source=office", raw: person.bytes)
      try await site.ok("POST /v1/places/import?kind=aed", raw: "name,floor,lat,lon\nGym,\(word),1,2\n".bytes)

      #expect(try await site.dryRun("everyone: true")["recipients"] == 1)
      #expect(try await site.ok("GET /v1/topics").items.isEmpty)
      let people = try await site.ok("GET /v1/people").items.map { [$0.at("name"), $0.at("language")] }
      #expect(people.contains(["Ana", .null]) && people.contains(["Jo Null", "no"]), "\(people)")
      #expect(try await site.ok("GET /v1/places")["items.0.floor"] == .null)
    }
  }

  private func run(_ extras: (Int) -> String?) async throws -> JSON {
    let start = try #require(Instant(rfc3339: "2026-05-01T08:00:00Z"))
    let points = (0...100).map { number in
      let time = "<time>\(start + Double(number) * 10)</time>"
      return #"<trkpt lat="\#(40 + Double(number) / 4000)" lon="-3">\#(extras(number).map { time + $0 } ?? "")</trkpt>"#
    }
    var answer = JSON.null
    try await withSite { site in
      let file = "<gpx><trk><trkseg>\(points.joined())</trkseg></trk></gpx>"
      answer = try await site.ok("POST /v1/runs", raw: file.bytes, as: site.person("Ana").session).json
    }
    return answer
  }

  @Test(arguments: [50, 7])
  func `a few untimed points do not shorten a run`(spacing: Int) async throws {
    let run = try await run { $0 % spacing == 3 ? nil : "" }

    let duration = try #require(run["duration"]?.double)
    #expect(abs(duration - 1000) < 0.01)
    #expect(run["splits"]?.array?.count == 2)
  }

  @Test func `accuracy is read from an extension`() async throws {
    let run = try await run {
      "<extensions><accuracy_horizontal>\($0 == 5 ? 90 : 4)</accuracy_horizontal></extensions>"
    }

    #expect(run["dropped"] == 1)
  }
}
