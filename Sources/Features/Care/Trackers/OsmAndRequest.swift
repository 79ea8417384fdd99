import TocsinFormats
import TocsinGeo
import TocsinNetworking
import TocsinSupport

/// A request in the OsmAnd protocol, which comes as a query, as a form or as JSON.
struct OsmAndRequest {
  private static let fieldLimit = 200

  private let json: JSON?
  /// The fields of the form and of the query.
  private var fields: JSON = [:]

  init(body: Bytes, query: String) {
    json = try? JSON(parsing: body, lenient: true)
    let form = json == nil ? body.text : ""
    // Names repeat here, as for each cell tower, and the last one counts.
    for pair in "\(form)&\(query)".split(separator: "&").prefix(Self.fieldLimit) {
      guard let (name, value) = pair.cut(at: "=") else { continue }
      fields[name] = percentDecoded(value, plusIsSpace: true)?.nonEmpty?.json
    }
  }

  var secret: String? {
    let candidates = [json?["device_id"], json?["id"], fields["id"], fields["deviceid"], fields["device_id"]]
    return candidates.compactMap { $0 }.first?.string
  }

  func message(now: Instant) -> TrackerMessage {
    guard let location = json?["location"] else { return messageInFields(now: now) }
    let dialect = TrackerDialect(lat: "latitude", lon: "longitude", batteryUnit: 100)
    var message = TrackerMessage()
    for location in location.array ?? [location] {
      var facts = location["coords"] ?? [:]
      facts["timestamp"] = location["timestamp"]
      facts["battery"] = location["battery"]?["level"]
      if let fix = dialect.fix(from: facts, now: now) { message.fixes.append(fix) }
      message.addAlarms(named: location["alarm"] ?? location["extras"]?["alarm"])
      message.isPing = location["event"]?.string == "heartbeat"
      message.battery = dialect.charge(in: facts)
    }
    return message
  }

  private func messageInFields(now: Instant) -> TrackerMessage {
    var facts = fields
    if let (lat, lon) = fields["location"]?.string?.cut(at: ",") {
      facts["lat"] = lat.json
      facts["lon"] = lon.json
    }
    let dialect = TrackerDialect(
      accuracy: firstGiven("accuracy", "hacc", "hdop"), speed: firstGiven("speed_ms", "speed"),
      heading: firstGiven("bearing", "heading"), battery: "batt",
      speedUnit: fields["speed_ms"] == nil ? TrackerDialect.knot : 1)
    var message = TrackerMessage(battery: dialect.charge(in: facts))
    message.addAlarms(named: fields["alarm"])
    let isValid = !["false", "0"].contains(fields["valid"]?.string)
    if isValid, let fix = dialect.fix(from: facts, now: now) { message.fixes = [fix] }
    return message
  }

  private func firstGiven(_ names: String...) -> String {
    names.first { fields[$0] != nil } ?? ""
  }
}
