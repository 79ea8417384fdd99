@Suite struct PlaceImportTests {
  private struct CityFile {
    let name: String
    var query = ""
    let placeCount: Int
  }

  private let importExits = "POST /v1/places/import?kind=exit"

  @Test(arguments: [
    "name,lat,lon\nGym,40.5,-3.5\n",
    "Our exits\n\nNOM;Longitude;Latitude\r\nGym;-3,5;40,5\r\n",
    "name\tGeo Point\nGym\t40.5, -3.5",
    "name,lat,lon,geometry\nGym,４０．５,−3.5,{broken",
    "\u{FEFF}nombre,WKT\nGym,POINT (-3.5 40.5)",
    #"{"features": [{"properties": {"Name": "Gym"}, "geometry": {"type": "MultiPoint", "coordinates": [[-3.5, 40.5, 12]]}}]}"#,
  ])
  func `a file gives the same place however it is laid out`(file: String) async throws {
    try await withSite { site in
      try await site.ok(importExits, raw: file.bytes)

      let places = try await site.ok("GET /v1/places").items
      let described = places.map { "\($0.at("name").text) \($0.at("lat")) \($0.at("lon"))" }
      #expect(described == ["Gym 40.5 -3.5"])
    }
  }

  @Test func `coordinates are never guessed, and the user can name the columns`() async throws {
    let withoutHeader = "1;Gym;3,5;43,5\n2;Pool;nowhere;43,6\n3;Metres;770000;6280000\n"
    let withUnknownOrder = "name,coordinates\nGym,\"3.5,43.5\""
    let withTwoLatitudes = "name,lat,latitude,lon\nGym,1,2,3"
    try await withSite { site in
      for file in [withoutHeader, withUnknownOrder, withTwoLatitudes] {
        let reply = try await site.call(importExits, raw: file.bytes)
        #expect(reply.refuses(400, "`columns`"))
      }

      let withComment = "// Exits\n{\"features\": [\n{\"geometry\": null, \"id\": 1}]}"
      let brokenJSON = try await site.call(importExits, raw: withComment.bytes)
      #expect(brokenJSON.refuses(400, "JSON at line 1"))

      let report = try await site.ok("\(importExits)&columns=name:2,lon:3,lat:4", raw: withoutHeader.bytes)
      let places = try await site.ok("GET /v1/places")
      #expect(report["imported"] == 1)
      #expect(report["rejected.*.line"] == [2, 3])
      #expect(places["items.0.lat"].double == 43.5)
    }
  }

  @Test(arguments: dialects)
  func `a second import updates, and another town's numbers replace nothing`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      func load(_ rows: String) async throws -> Reply {
        try await site.ok("POST /v1/places/import?kind=aed", raw: "id,name,lat,lon\n\(rows)".bytes)
      }
      let first = try await load("1,Gym,40,3\n,Hall,40.1,3\n,,40.2,3\n,,40.2,3")
      #expect(first["updated"] == 0)
      let gymID = try await site.ok("GET /v1/places")["items.0.id"].text
      try await site.ok("PATCH /v1/places/\(gymID)", "{phone: '112'}")

      let second = try await load("1.0,New gym,40.001,3\n,Hall,40.101,3\n,,40.2,3\n,,40.2,3")
      let otherTown = try await load("1,Station,48,-1")

      let names = try await site.placeNames()
      let gym = try await site.ok("GET /v1/places/\(gymID)")
      #expect(second["updated"] == 4)
      #expect(otherTown["updated"] == 0)
      #expect(names == ["New gym", "Hall", "Defibrillator", "Defibrillator", "Station"])
      #expect(gym["phone"] == "112")
    }
  }

  @Test(.needsSamples) func `four cities' files go in side by side, twice`() async throws {
    let linesOfToulouse = try sample("places/toulouse-aed.csv").count { $0 == UInt8(ascii: "\n") }
    let cityFiles = [
      CityFile(name: "rennes-campus-aed.geojson", placeCount: 25),
      CityFile(name: "verona-aed.geojson", placeCount: 127),
      CityFile(name: "montpellier-aed.txt", query: "&columns=reference:1,name:2,lon:5,lat:6", placeCount: 167),
      CityFile(name: "toulouse-aed.csv", placeCount: linesOfToulouse - 1),
    ]
    try await withSite { site in
      for isSecondTime in [false, true] {
        for file in cityFiles {
          let contents = try sample("places/" + file.name)
          let report = try await site.ok("POST /v1/places/import?kind=aed\(file.query)", raw: contents)

          let expectedUpdates = isSecondTime ? file.placeCount : 0
          #expect(report["imported"].int == file.placeCount, "\(file.name)")
          #expect(report["updated"].int == expectedUpdates, "\(file.name)")
        }
      }
    }
  }
}
