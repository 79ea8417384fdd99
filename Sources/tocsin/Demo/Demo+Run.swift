import Glibc
import TocsinGeo
import TocsinOutbound
import TocsinSupport

extension Demo {
  private static let stepsPerLap = 180
  private static let secondsPerStep = 7

  /// Uploads one lap of the campus, which was run a day ago.
  func addRun(as runner: Client) async throws {
    let start = SystemClock().now - Self.secondsPerDay
    let points = (0...Self.stepsPerLap).map { Self.trackPoint(step: $0, start: start) }
    var fetch = runner.request("POST", "/v1/runs")
    fetch.body = "<gpx><trk><name>Round the campus</name><trkseg>\(points.joined())</trkseg></trk></gpx>".bytes
    try await runner.send(fetch)
  }

  /// The lap is a wavy ellipse over gentle hills. All lengths are in metres.
  private static func trackPoint(step: Int, start: Instant) -> String {
    let angle = 2 * Double.pi * Double(step) / Double(stepsPerLap)
    let northRadius: Double = 480 + 60 * sin(3 * angle)
    let eastRadius = 700.0
    let point = campus.moved(north: northRadius * cos(angle), east: eastRadius * sin(angle))
    let slope: Double = 14 * sin(angle)
    let bumps: Double = 4 * sin(4 * angle)
    let height = 660 + slope + bumps
    let time = start + Double(step * secondsPerStep)
    return #"<trkpt lat="\#(point.lat)" lon="\#(point.lon)"><ele>\#(height)</ele><time>\#(time)</time></trkpt>"#
  }
}
