import TocsinFeeds
import TocsinFiles
import TocsinFormats
import TocsinGeo
import TocsinNetworking
import TocsinPlaces
import TocsinRuns
import TocsinStore
import TocsinSupport
import TocsinWording

/// The readers of outside input that are written here, with inputs to start from. `make fuzz` and the tests share them.
enum Parser: String, CaseIterable {
  case http, table, template, dates, feed, area, places, gpx
  case archive, text, roster, zones
  case alert, gorush, tools, tracker, reply, idToken
  case verdicts, addresses

  /// False if a rule that holds for all input is broken. Refusing the input is fine, and crashing is not.
  func withstands(_ bytes: Bytes) -> Bool {
    switch self {
    case .http: Self.checkHTTP(bytes)
    case .table: Self.checkTable(bytes)
    case .template: Self.checkTemplate(bytes)
    case .dates: Self.checkDates(bytes.text)
    case .feed: Self.checkFeed(bytes)
    case .area: Self.checkArea(bytes)
    case .places: Self.checkPlaces(bytes)
    case .gpx: Self.checkGPX(bytes)
    case .archive: Self.checkArchive(bytes)
    case .text: Self.checkText(bytes)
    case .roster: Self.checkRoster(bytes)
    case .zones: Self.checkZones(bytes)
    case .alert: Self.checkAlert(bytes)
    case .gorush: Self.checkGorush(bytes)
    case .tools: Self.checkTools(bytes)
    case .tracker: Self.checkTracker(bytes)
    case .reply: Self.checkReply(bytes)
    case .idToken: Self.checkIDToken(bytes)
    case .verdicts: Self.checkVerdicts(bytes)
    case .addresses: Self.checkAddresses(bytes)
    }
  }

  var seeds: [String] {
    switch self {
    case .archive: Self.archiveSeeds
    case .text: Self.textSeeds
    case .roster: Self.rosterSeeds
    case .zones: Self.zonesSeeds
    case .alert: Self.alertSeeds
    case .gorush: Self.gorushSeeds
    case .tools: Self.toolsSeeds
    case .tracker: Self.trackerSeeds
    case .reply: Self.replySeeds
    case .idToken: Self.idTokenSeeds
    case .verdicts: Self.verdictsSeeds
    case .addresses: Self.addressesSeeds
    case .http:
      [
        "POST /a?b=%20 HTTP/1.1\r\nHost: h\r\nTransfer-Encoding: chunked\r\n\r\n2;x\r\nab\r\n0\r\nT: 1\r\n\r\nPUT http://h/ HTTP/1.0\r\nContent-Length: 1\r\n\r\na"
      ]
    case .table: ["\u{FEFF}Title\r\ntoken;lat\r\n\"a\"\"\nb\";1,5\n", #"{"token": "a"}"#]
    case .template: ["<p>{{#b}}{{a}}{{/b}}{{^c}}&amp;&#x41;<br><script>x</script>{{/c}}"]
    case .dates: ["2026-02-28T23:59:60.123+01:00", "Mon, 2 Mar 26 10:00:00 EST", "2026-03-01"]
    case .feed:
      [
        """
        <alert><identifier>a</identifier><sender>s</sender><sent>2026-01-01T00:00:00Z</sent><status>Actual</status><msgType>Update</msgType>\
        <references>s,b,2026-01-01T00:00:00Z</references><info><language>es</language><event>e</event><severity>Severe</severity>\
        <expires>2026-01-02T00:00:00Z</expires><area><polygon>1,179 2,-179 3,179 1,179</polygon><circle>1,2 3</circle>\
        <geocode><valueName>UGC</valueName><value>A</value></geocode></area></info></alert>
        """,
        """
        <rss><channel><item><guid>a</guid><title>t</title><link>http://h/a</link><pubDate>2 Mar 2026 10:00 GMT</pubDate>\
        <georss:point>1 2</georss:point><gdacs:alertlevel>Red</gdacs:alertlevel><gdacs:bbox>1 2 3 4</gdacs:bbox></item></channel></rss>
        """,
        """
        <feed><entry><id>a</id><updated>2026-01-01T00:00:00Z</updated><title>t</title><cap:event>e</cap:event>\
        <cap:severity>Severe</cap:severity><cap:polygon>1,1 2,2 1,3 1,1</cap:polygon><link type="application/cap+xml" href="/a"/></entry></feed>
        """,
        #"{"features": [{"properties": {"id": "a", "sender": "s", "sent": "2026-01-01T00:00:00Z", "status": "Actual", "messageType": "Alert", "event": "Flood", "severity": "Severe", "geocode": {"UGC": ["MNZ020"]}, "parameters": {"VTEC": ["/O.NEW.KMPX.FF.W.0001.260101T0000Z-260101T0600Z/"]}}}]}"#,
        #"{"features": [{"id": "a", "properties": {"mag": 6.1, "time": 1700000000000, "place": "p", "ids": ",a,", "type": "earthquake"}, "geometry": {"type": "Point", "coordinates": [1, 2, 10]}}]}"#,
      ]
    case .area:
      [
        #"{"type": "Polygon", "coordinates": [[[179, 1], [-179, 2], [170, 80]], [[179, 2], [179.5, 2], [179, 3]]]}"#,
        #"{"lat": 1, "lon": 2, "radius": 3}"#,
      ]
    case .places:
      [
        "name;lat;lon;geo point;wkt;groups\nA;1,5;2;\"1, 2\";POINT (1 2);a|b\n",
        #"{"features": [{"id": 1, "properties": {"name": "A"}, "geometry": {"type": "Polygon", "coordinates": [[[1, 1], [2, 2], [1, 3]]]}}]}"#,
      ]
    case .gpx:
      [
        """
        <gpx><trk><name>a</name><trkseg><trkpt lat="1" lon="2"><ele>3</ele><time>2026-01-01T00:00:00Z</time></trkpt>\
        <trkpt lat="1.01" lon="2"><ele>9</ele><time>2026-01-01T00:09:00Z</time></trkpt></trkseg></trk><rte><rtept lat="1" lon="2"/></rte></gpx>
        """
      ]
    }
  }

  // MARK: The rules

  /// Requests read the same in large pieces and in small ones.
  private static func checkHTTP(_ bytes: Bytes) -> Bool {
    requests(in: bytes, by: 4096) == requests(in: bytes, by: 3)
  }

  /// Rows read the same in large pieces and in small ones.
  private static func checkTable(_ bytes: Bytes) -> Bool {
    var reader = TableReader(columns: ["token": [], "lat": []], key: "token")
    _ = try? reader.read(bytes, isLast: true)
    return rows(in: bytes, by: 4096) == rows(in: bytes, by: 3)
  }

  /// No value can open a tag.
  private static func checkTemplate(_ bytes: Bytes) -> Bool {
    _ = Markup.plain(bytes.text, limit: 100)
    let item: JSON = ["a": 1]
    let values: JSON = ["a": "<", "b": JSON.array([item])]
    _ = Template.render(bytes[...], [values])
    let escaped = Template.render("{{a}}".bytes[...], [["a": bytes.text]])
    return !escaped.utf8.contains(UInt8(ascii: "<"))
  }

  /// A time that was read comes back from its written form.
  private static func checkDates(_ text: String) -> Bool {
    _ = Day(text)
    _ = Instant(lenient: text)?.description
    guard let time = Instant(rfc3339: text) else { return true }
    return Instant(rfc3339: time.precise) == time
  }

  private static func checkFeed(_ bytes: Bytes) -> Bool {
    _ = try? Document.entries(in: bytes)
    return true
  }

  /// An area that was read can be searched, and comes back from its stored form.
  private static func checkArea(_ bytes: Bytes) -> Bool {
    guard let area = try? Area(Field(JSON(parsing: bytes))) else { return true }
    _ = Cell.ranges(covering: area.boxes(margin: 100))
    _ = area.touches(Coordinate(lat: 1, lon: 179), within: 5000)
    _ = area.touches(area)
    return Area(stored: area.stored)?.vertices == area.vertices
  }

  /// Every place is on the earth, whether its columns are guessed or named.
  private static func checkPlaces(_ bytes: Bytes) -> Bool {
    let namings: [[String: String]] = [[:], ["lat": "2", "lon": "3"]]
    guard let plain = try? PlainFile(text: bytes) else { return false }
    let files = namings.compactMap { try? PlaceFile(plain, common: ["kind": "exit"], named: $0) }
    return files.flatMap(\.rows).allSatisfy { row in
      abs(row.place.position.lat) <= 90 && row.place.reach.isFinite
    }
  }

  /// A run that was read has finite figures, can be written and read again, and its meter survives the store.
  private static func checkGPX(_ bytes: Bytes) -> Bool {
    guard let file = try? GPX(bytes) else { return true }
    guard file.meter.distance.isFinite, file.meter.splits.allSatisfy(\.isFinite) else { return false }
    do {
      _ = try GPX(GPX.document(name: file.name, description: file.description, file.points))
      let stored = try JSONCoding.stored(file.meter)
      return try JSONCoding.decodeStored(stored.bytes, as: Meter.self).kept == file.points.count
    } catch {
      return false
    }
  }

  private static func rows(in bytes: Bytes, by size: Int) -> [CSVReader.Row] {
    var reader = CSVReader(separator: UInt8(ascii: ";"))
    let rows = bytes.chunks(of: size).flatMap { reader.read(Bytes($0), isLast: false) }
    return rows + reader.read([], isLast: true)
  }

  private static func requests(in bytes: Bytes, by size: Int) -> Bytes {
    var parser = HTTP1Parser(headerLimit: 200)
    var story = Bytes()
    for piece in bytes.chunks(of: size) {
      parser.feed(piece)
      do {
        while let event = try parser.next() {
          switch event {
          case .head(let head, _, _):
            _ = try? Request.form(head.target)
            story += (head.method + head.target).utf8
          case .body(let body): story += body
          case .end: story.append(0)
          }
        }
      } catch { return story + "\(error.status)".utf8 }
    }
    return story
  }
}
