import TocsinFormats
import TocsinGeo
import TocsinSupport

extension GPX {
  package static func document(name: String?, description: String?, _ points: [RunPoint]) -> Bytes {
    var children: [Element] = []
    if let name { children.append(Element("name", name)) }
    if let description { children.append(Element("desc", description)) }
    for segment in points.segments {
      children.append(Element("trkseg", "", segment.map(element)))
    }
    let attributes = ["version": "1.1", "creator": "Tocsin", "xmlns": "http://www.topografix.com/GPX/1/1"]
    return Element("gpx", "", [Element("trk", "", children)], attributes: attributes).document
  }

  private static func element(of point: RunPoint) -> Element {
    var children: [Element] = []
    if let altitude = point.altitude { children.append(Element("ele", decimal(altitude))) }
    if let time = point.time { children.append(Element("time", time.precise)) }
    let attributes = ["lat": decimal(point.position.lat), "lon": decimal(point.position.lon)]
    return Element("trkpt", "", children, attributes: attributes)
  }

  /// XML Schema's decimals have no exponent, which Swift writes for small numbers.
  private static func decimal(_ value: Double) -> String {
    abs(value) >= 0.001 ? "\(value)" : value.fixed(places: 9)
  }
}
