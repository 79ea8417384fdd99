@Suite struct PlaceImportTests {
  @Test(arguments: [
    "name,lat,lon\nGym,40.5,-3.5\n", "Our exits\n\nNOM;Longitude;Latitude\r\nGym;-3,5;40,5\r\n",
    "name\tGeo Point\nGym\t40.5, -3.5",
    "name,lat,lon,geometry\nGym,４０．５,−3.5,{broken", "\u{FEFF}nombre,WKT\nGym,POINT (-3.5 40.5)",
    #"{"features": [{"properties": {"Name": "Gym"}, "geometry": {"type": "MultiPoint", "coordinates": [[-3.5, 40.5, 12]]}}]}"#,
  ]) func `a file gives the same place however it is laid out`(file: String) async throws {
    try await withSite(.sqlite) { site in
      try await site.ok("POST /v1/places/import?kind=exit", raw: file.bytes)
      let found = try await site.ok("GET /v1/places").items
      #expect(found.map { "\($0.at("name").text) \($0.at("lat")) \($0.at("lon"))" } == ["Gym 40.5 -3.5"])
    }
  }

  @Test func `coordinates are never guessed, and the user can name the columns`() async throws {
    try await withSite(.sqlite) { site in
      let bare = "1;Gym;3,5;43,5\n2;Pool;nowhere;43,6\n3;Metres;770000;6280000\n".bytes
      for file in [bare, "name,coordinates\nGym,\"3.5,43.5\"".bytes, "name,lat,latitude,lon\nGym,1,2,3".bytes] {
        #expect(try await site.call("POST /v1/places/import?kind=exit", raw: file).refuses(400, "`columns`"))
      }
      let commented = "// Exits\n{\"features\": [\n{\"geometry\": null, \"id\": 1}]}".bytes
      #expect(try await site.call("POST /v1/places/import?kind=exit", raw: commented).refuses(400, "JSON at line 1"))
      let report = try await site.ok("POST /v1/places/import?kind=exit&columns=name:2,lon:3,lat:4", raw: bare)
      #expect(report["imported"] == 1 && report["rejected.*.line"] == [2, 3].json)
      #expect(try await site.ok("GET /v1/places")["items.0.lat"].double == 43.5)
    }
  }

  @Test(arguments: dialects) func `a second import updates, and another town's numbers replace nothing`(
    dialect: Dialect
  ) async throws {
    try await withSite(dialect) { site in
      func load(_ rows: String) async throws -> JSON {
        try await site.ok("POST /v1/places/import?kind=aed", raw: ("id,name,lat,lon\n" + rows).bytes)["updated"]
      }
      #expect(try await load("1,Gym,40,3\n,Hall,40.1,3\n,,40.2,3\n,,40.2,3") == 0)
      let gym = try await site.ok("GET /v1/places")["items.0.id"].text
      try await site.ok("PATCH /v1/places/\(gym)", "{phone: '112'}")
      #expect(try await load("1.0,New gym,40.001,3\n,Hall,40.101,3\n,,40.2,3\n,,40.2,3") == 4)
      #expect(try await load("1,Station,48,-1") == 0)
      #expect(try await site.names("") == ["New gym", "Hall", "Defibrillator", "Defibrillator", "Station"])
      #expect(try await site.ok("GET /v1/places/\(gym)")["phone"] == "112")
    }
  }

  @Test(.needsSamples) func `four cities' files go in side by side, twice`() async throws {
    try await withSite(.sqlite) { site in
      let files = [
        ("rennes-campus-aed.geojson", "", 25), ("verona-aed.geojson", "", 127),
        ("montpellier-aed.txt", "&columns=reference:1,name:2,lon:5,lat:6", 167),
        ("toulouse-aed.csv", "", try sample("places/toulouse-aed.csv").count { $0 == 10 } - 1),
      ]
      for round in 0...1 {
        for (name, query, count) in files {
          let report = try await site.ok("POST /v1/places/import?kind=aed\(query)", raw: sample("places/" + name))
          #expect(report["imported"].int == count && report["updated"].int == count * round, "\(name)")
        }
      }
    }
  }
}
