/// The formats that are read through GDAL, as its own `ogr2ogr` writes them.
@Suite struct ConvertedFileTests {
  struct Saving: Sendable, CustomTestStringConvertible {
    let name: String
    var options: [String] = []

    var testDescription: String { name }
  }

  private static let savings = [
    Saving(name: "out.shp.zip", options: ["-t_srs", "EPSG:25830"]), Saving(name: "out.kml"), Saving(name: "out.kmz"),
    Saving(name: "out.gpkg", options: ["-t_srs", "EPSG:3857"]),
  ]
  private let scratch: Scratch

  init() throws { scratch = try Scratch() }

  private func feature(_ properties: String, _ geometry: String) -> String {
    #"{"type": "Feature", "properties": {\#(properties)}, "geometry": \#(geometry)}"#
  }

  private var ward: String { feature(#""Name": "Río""#, CAP.square(around: campus)) }

  private var person: String {
    feature(#""Name": "Núria", "DNI": "007""#, #"{"type": "Point", "coordinates": [\#(campus.lon), \#(campus.lat)]}"#)
  }

  private func save(_ text: String, as saving: Saving, from source: String = "in.geojson") async throws -> Bytes {
    try scratch.write(source, text.bytes)
    try await run(["ogr2ogr"] + saving.options + [saving.name, source])
    return try File.contents(of: "\(scratch.path)/\(saving.name)")
  }

  private func run(_ words: [String]) async throws {
    let program = try Program(words, in: scratch.path)
    try #require(await program.wait() == 0, "\(program.errors)")
  }

  private func zipped(_ names: String...) async throws -> Bytes {
    try await run(["python3", "-m", "zipfile", "-c", "all.zip"] + names)
    return try File.contents(of: "\(scratch.path)/all.zip")
  }

  @Test(arguments: savings)
  func `zones load in every format, and a preview stores none`(saving: Saving) async throws {
    let file = try await save(ward, as: saving)
    try await withSite { site in
      try await site.register(1, at: campus)
      let preview = try await site.ok("POST /v1/zones/import?scheme=WARD&dry_run=true", raw: file)
      #expect(preview["sample"] == ["WARD:RÍO Río"])
      #expect(try await site.ok("GET /v1/zones").items.isEmpty)

      try await site.ok("POST /v1/zones/import?scheme=WARD", raw: file)

      #expect(try await site.dryRun("zones: ['WARD:Río']")["recipients"] == 1)
    }
  }

  @Test(arguments: savings)
  func `places and people load in every format`(saving: Saving) async throws {
    let file = try await save(person, as: saving)
    try await withSite { site in
      try await site.ok("POST /v1/places/import?kind=exit", raw: file)
      let roster = try await site.ok("POST /v1/people/import?source=town&columns=id:DNI", raw: file)

      let place = try #require(await site.ok("GET /v1/places").items.first)
      #expect(place["name"] == "Núria")
      let lat = try #require(place["lat"]?.double)
      #expect(abs(lat - campus.lat) < 1e-6)
      #expect(roster["created"] == 1)
      #expect(try await site.dryRun("area: \(campus.circle(10))")["people.targeted"] == 1)
    }
  }

  @Test func `Esri JSON is reprojected, and says when it is only a part`() async throws {
    let ring = "[[-450000, 4900000], [-450000, 4950000], [-400000, 4950000], [-400000, 4900000], [-450000, 4900000]]"
    let file = """
      {"geometryType": "esriGeometryPolygon", "spatialReference": {"wkid": 102100, "latestWkid": 3857},
       "fields": [{"name": "code", "type": "esriFieldTypeString"}],
       "features": [{"attributes": {"code": "A"}, "geometry": {"rings": [\(ring)]}}], "exceededTransferLimit": true}
      """
    try await withSite { site in
      try await site.register(1, at: campus)
      let answer = try await site.ok("POST /v1/zones/import?scheme=WARD", raw: file.bytes)

      #expect(answer["notes.0"].text.contains("had more features"))
      #expect(try await site.dryRun("zones: ['WARD:A']")["recipients"] == 1)
    }
  }

  @Test func `every folder of KML is read, and a label's point is no fault`() async throws {
    func folder(_ name: String) -> String {
      let ring =
        "<outerBoundaryIs><LinearRing><coordinates>1,1 2,1 2,2 1,1</coordinates></LinearRing></outerBoundaryIs>"
      let shapes =
        "<MultiGeometry><Point><coordinates>1,1</coordinates></Point><Polygon>\(ring)</Polygon></MultiGeometry>"
      return "<Folder><name>Of \(name)</name><Placemark><name>\(name)</name>\(shapes)</Placemark></Folder>"
    }
    let file = #"<kml xmlns="http://www.opengis.net/kml/2.2"><Document>\#(folder("a"))\#(folder("b"))</Document></kml>"#
    try await withSite { site in
      let answer = try await site.ok("POST /v1/zones/import?scheme=W", raw: file.bytes)

      #expect(answer["sample"] == ["W:A a", "W:B b"])
    }
  }

  @Test func `an archive of several shapefiles in a folder needs a choice, and a missing projection is named`()
    async throws
  {
    try await run(["mkdir", "maps"])
    _ = try await save(ward, as: Saving(name: "maps/wards.shp", options: ["-t_srs", "EPSG:25830"]))
    let lone = try await save(ward, as: Saving(name: "maps/parks.shp"))
    File.remove("\(scratch.path)/maps/wards.prj")
    let file = try await zipped("maps")
    try await withSite { site in
      let route = "POST /v1/zones/import?scheme=W"
      let unprojected = try await site.ok(route + "&layer=wards", raw: file)

      #expect(try await site.call(route, raw: file).refuses(400, "Choose one with `layer`"))
      #expect(try await site.call(route, raw: lone).refuses(400, "Zip it together with"))
      #expect(try await site.call(route, raw: Bytes(file.prefix(200))).refuses(400, "cut off"))
      #expect(try await site.ok(route + "&layer=parks", raw: file)["imported"] == 1)
      #expect(unprojected["rejected_count"] == 1)
      #expect(unprojected["notes.0"].text.contains(".prj"))
    }
  }

  @Test(arguments: ["shp", "dbf", "shx"])
  func `a shapefile with a part that is cut off or missing is refused whole`(part: String) async throws {
    _ = try await save("{\"type\": \"FeatureCollection\", \"features\": [\(ward), \(ward)]}", as: Saving(name: "w.shp"))
    try await run(part == "shx" ? ["rm", "w.shx"] : ["truncate", "--size=-40", "w.\(part)"])
    let file = try await part == "shx" ? zipped("w.shp", "w.dbf") : zipped("w.shp", "w.dbf", "w.shx")
    try await withSite { site in
      let reply = try await site.call("POST /v1/zones/import?scheme=W", raw: file)

      #expect(reply.refuses(400, part == "shx" ? "w.shx" : "cut off"))
    }
  }

  @Test func `a workbook is read cell by cell, and needs a choice among several sheets`() async throws {
    let table = "Staff list,,\nid,name,topics\n007,Núria,staff\n8,,staff\n"
    _ = try await save(table, as: Saving(name: "book.xlsx"), from: "people.csv")
    let book = try await save("a,b\n1,2\n", as: Saving(name: "book.xlsx", options: ["-update"]), from: "notes.csv")
    try await withSite { site in
      let answer = try await site.ok("POST /v1/people/import?source=office&layer=People", raw: book)

      #expect(answer["created"] == 1)
      #expect(answer["rejected.*.line"] == [4])
      #expect(try await site.dryRun("external_people: ['007']")["people.targeted"] == 1)
      #expect(try await site.call("POST /v1/devices/import", raw: book).refuses(400, "has the sheets"))
    }
  }

  @Test func `a file that names another source is not followed`() async throws {
    try scratch.write("secret.geojson", ward.bytes)
    let source = "<SrcDataSource>\(scratch.path)/secret.geojson</SrcDataSource>"
    let file =
      #"<OGRVRTDataSource><!-- <kml> --><OGRVRTLayer name="secret">\#(source)</OGRVRTLayer></OGRVRTDataSource>"#
    try await withSite { site in
      let reply = try await site.call("POST /v1/zones/import?scheme=W", raw: file.bytes)

      #expect(reply.refuses(400, "KML"))
    }
  }

  @Test func `without GDAL the format and the package are named`() async throws {
    _ = try await save(ward, as: Self.savings[0])
    let environment = ["PATH": "/nowhere", "TOCSIN_URL": "http://127.0.0.1:1", "TOCSIN_KEY": "key"]

    let program = try await Program.run(
      Program.tocsin, "import", "zones", "out.shp.zip", "--scheme", "W", in: scratch.path, environment: environment)

    #expect(program.errors.contains("a zipped shapefile"))
    #expect(program.errors.contains("gdal-bin"))
  }

  @Test func `a confined program has no network, and limits of time, memory and output`() async throws {
    let web = try await Website()
    func failure(of words: String...) async throws -> ConfinedProgram.Failure? {
      try await blocking {
        var limits = ConfinedProgram.Limits(output: 1000)
        limits.memory = 200 << 20
        if words[0] == "sleep" { limits.seconds = 1 }
        let program = ConfinedProgram(in: try ScratchFolder(), limits: limits)
        do {
          _ = try program.run(words)
          return nil
        } catch let failure as ConfinedProgram.Failure {
          return failure
        }
      }
    }

    #expect(try await failure(of: "true") == nil)
    #expect(try await failure(of: "curl", "--silent", web.url) != nil)
    #expect(web.visits.value.isEmpty)
    #expect(try await failure(of: "sleep", "600") == .tooSlow)
    #expect(try await failure(of: "yes") == .tooMuchOutput)
    #expect(try await failure(of: "dd", "bs=300M", "count=1", "if=/dev/zero", "of=/dev/null") != nil)
  }
}
