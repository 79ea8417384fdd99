import Alerts
import TocsinFormats
import TocsinGeo
import TocsinSupport

@testable import Disasters
@testable import Places
@testable import Runs
@testable import TocsinNetworking
@testable import TocsinWording

/// Each parser that is written here, with inputs to start from. `make fuzz` and the tests share them.
enum Parser: String, CaseIterable {
  case http, table, template, dates, feed, area, places, gpx

  /// False if a rule that holds for all input is broken. Refusing the input is fine, and crashing is not.
  func withstands(_ bytes: Bytes) -> Bool {
    switch self {
    case .http: return Self.requests(in: bytes, by: 4096) == Self.requests(in: bytes, by: 3)
    case .table:
      var reader = TableReader(columns: ["token": [], "lat": []], key: "token")
      _ = try? reader.read(bytes, isLast: true)
      return Self.rows(in: bytes, by: 4096) == Self.rows(in: bytes, by: 3)
    case .template:
      _ = Markup.plain(bytes.text, limit: 100)
      _ = Template.render(bytes[...], [["a": "<", "b": [["a": 1]]]])
      return !Template.render("{{a}}".bytes[...], [["a": bytes.text]]).utf8.contains(UInt8(ascii: "<"))
    case .dates:
      _ = Day(bytes.text)
      _ = Instant(lenient: bytes.text)?.description
      return Instant(rfc3339: bytes.text).map { Instant(rfc3339: $0.precise) == $0 } ?? true
    case .feed:
      _ = try? Document.entries(in: bytes)
      return true
    case .area:
      guard let area = try? Area(Field(JSON(parsing: bytes))) else { return true }
      _ = (
        Cell.ranges(covering: area.boxes(margin: 100)), area.touches(Coordinate(lat: 1, lon: 179), within: 5000),
        area.touches(area)
      )
      return Area(stored: area.stored)?.vertices == area.vertices
    case .places:
      let rows = [[:], ["lat": "2", "lon": "3"]].flatMap {
        (try? PlaceFile(bytes, common: ["kind": "exit"], named: $0).rows) ?? []
      }
      return rows.allSatisfy { abs($0.place.position.lat) <= 90 && $0.place.reach.isFinite }
    case .gpx:
      guard let file = try? GPX(bytes) else { return true }
      let copy = try? GPX(GPX.document(name: file.name, description: file.description, file.points))
      return (file.meter.splits + [file.meter.distance]).allSatisfy(\.isFinite) && copy != nil
        && Meter(stored: file.meter.json).kept == file.points.count
    }
  }

  var seeds: [String] {
    switch self {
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

  private static func rows(in bytes: Bytes, by size: Int) -> [CSVReader.Row] {
    var reader = CSVReader(separator: UInt8(ascii: ";"))
    return (bytes.chunks(of: size) + [[]]).flatMap { reader.read(Bytes($0), isLast: $0.isEmpty) }
  }

  private static func requests(in bytes: Bytes, by size: Int) -> Bytes {
    var (parser, story) = (HTTP1Parser(headerLimit: 200), Bytes())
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
