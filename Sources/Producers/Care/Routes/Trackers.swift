import API
import Alerts
import TocsinFormats
import TocsinGeo
import TocsinNetworking
import TocsinSupport

/// The protocols of tracker apps. With a valid secret the answer is 200 whatever the message, since any other answer
/// blocks the app's queue for good.
enum Trackers {
  private static let sizeLimit = 8 << 20, knot = 1852.0 / 3600
  /// Seconds by which an answer is held back past the rate limit. Apps give up after 15 or more.
  private static let longestDelay = 5.0

  static var routes: [Route] {
    [
      Route("POST", "/track/owntracks", .tracker) { call in
        let login = credential(of: call, scheme: "basic").flatMap { Bytes(base64: $0) }?.text.cut(at: ":")
        let device = try await device(withSecret: login?.after, in: call)
        let body = try await json(of: call)
        let fixes = (body.array ?? [body]).filter { ["location", "transition"].contains($0["_type"]?.string) }.map {
          message in
          fix(
            [
              "lat": "lat", "lon": "lon", "accuracy": "acc", "time": "tst", "altitude": "alt", "speed": "vel",
              "heading": "cog", "battery": "batt",
            ],
            in: message, speedUnit: 1 / 3.6, at: call.now)
        }
        return try await take(fixes, from: device, answer: .array([]), in: call)
      },
      Route("POST", "/track/overland", .tracker) { call in
        let device = try await device(withSecret: credential(of: call, scheme: "bearer"), in: call)
        let fixes = try (await json(of: call)["locations"]?.array ?? []).map { feature in
          var facts = feature["properties"] ?? [:]
          let point = feature["geometry"]?["coordinates"]?.array ?? []
          (facts["lon"], facts["lat"]) = (point.first, point.dropFirst().first)
          return fix(
            ["accuracy": "horizontal_accuracy", "heading": "course", "battery": "battery_level"], in: facts,
            batteryUnit: 100, at: call.now)
        }
        return try await take(fixes, from: device, answer: ["result": "ok"], in: call)
      },
      Route("GET", "/track/osmand", .tracker, handler: osmAnd),
      Route("POST", "/track/osmand", .tracker, handler: osmAnd),
    ]
  }

  @Sendable private static func osmAnd(_ call: Call) async throws -> Response {
    let bytes = try await body(of: call, limit: 1 << 20)
    let body = try? JSON(parsing: bytes, lenient: true)
    var fields: JSON = [:]
    // Names repeat here, as for each cell tower, and the last one counts.
    for pair in "\(body == nil ? bytes.text : "")&\(call.request.head.target.cut(at: "?")?.after ?? "")".split(
      separator: "&"
    ).prefix(200) {
      if let (name, value) = pair.cut(at: "=") {
        fields[name] = percentDecoded(value, plusIsSpace: true)?.nonEmpty?.json
      }
    }
    let secret = body?["device_id"] ?? body?["id"] ?? fields["id"] ?? fields["deviceid"] ?? fields["device_id"]
    let device = try await device(withSecret: secret?.string, in: call)
    guard let location = body?["location"] else {
      if let (lat, lon) = fields["location"]?.string?.cut(at: ",") {
        (fields["lat"], fields["lon"]) = (lat.json, lon.json)
      }
      func either(_ names: String...) -> String { names.first { fields[$0] != nil } ?? "" }
      let names = [
        "accuracy": either("accuracy", "hacc", "hdop"), "heading": either("bearing", "heading"),
        "speed": either("speed_ms", "speed"), "battery": "batt",
      ]
      let isValid = !["false", "0"].contains(fields["valid"]?.string)
      let fix = isValid ? fix(names, in: fields, speedUnit: fields["speed_ms"] == nil ? knot : 1, at: call.now) : nil
      return try await take([fix], from: device, isSOS: fields["alarm"]?.string == "sos", answer: [:], in: call)
    }
    let locations = location.array ?? [location]
    let fixes = locations.map { location in
      var facts = location["coords"] ?? [:]
      (facts["timestamp"], facts["battery"]) = (location["timestamp"], location["battery"]?["level"])
      return fix(["lat": "latitude", "lon": "longitude"], in: facts, batteryUnit: 100, at: call.now)
    }
    let isSOS = locations.contains { ($0["alarm"] ?? $0["extras"]?["alarm"])?.string == "sos" }
    return try await take(fixes, from: device, isSOS: isSOS, answer: [:], in: call)
  }

  /// `names` gives the app's word for each part of a fix where it differs from ours.
  private static func fix(
    _ names: [String: String], in facts: JSON, speedUnit: Double = 1, batteryUnit: Double = 1, at now: Instant
  ) -> Fix? {
    func number(_ name: String) -> Double? {
      facts[names[name] ?? name].flatMap { $0.double ?? $0.string.flatMap(Double.init(written:)) }.flatMap {
        $0.isFinite ? $0 : nil
      }
    }
    guard let lat = number("lat"), let lon = number("lon"), let position = Coordinate(lenient: lat, lon: lon) else {
      return nil
    }
    let stamp = names["time"] ?? "timestamp"
    let counted = number(stamp).flatMap { Instant(epochSeconds: $0 < 1e11 ? $0 : $0 / 1000) }
    let written = facts[stamp]?.string.flatMap {
      Instant(lenient: $0) ?? Instant(lenient: $0.replacing(" ", with: "+"))
    }
    var fix = Fix(position, accuracy: min(number("accuracy") ?? 0, 4e7), time: min(now, counted ?? written ?? now))
    (fix.altitude, fix.heading) = (number("altitude"), number("heading")?.nonNegative)
    fix.speed = number("speed")?.nonNegative.map { ($0 * speedUnit * 100).rounded() / 100 }
    fix.battery = number("battery")?.nonNegative.map { min(100, ($0 * batteryUnit).rounded()) }
    return fix
  }

  private static func credential(of call: Call, scheme: String) -> String? {
    call.request.headers["authorization"]?.cut(at: " ").flatMap {
      $0.before.lowercased() == scheme ? $0.after.trimmed : nil
    }
  }

  private static func json(of call: Call) async throws -> JSON {
    let bytes = try await body(of: call, limit: sizeLimit)
    return (try? JSON(parsing: bytes, lenient: true)) ?? .null
  }

  /// A body over the limit reads as empty, since the app would send it for ever. One that could not be read this time
  /// is refused, since a 200 would make the app drop its fixes.
  private static func body(of call: Call, limit: Int) async throws -> Bytes {
    do {
      return try await call.request.body.collect(limit: limit)
    } catch {
      guard error.status == 413 else { throw error }
      call.installation.log.warning("A tracker's message was too large, and is dropped", ["limit": limit])
      return []
    }
  }

  private static func device(withSecret secret: String?, in call: Call) async throws -> Device {
    if let secret, let device = try await call.keeper.read(.normal, { try $0.device(withSecret: secret.trimmed) }) {
      return device
    }
    try call.takeTurn()
    throw Problem(status: 401, code: "unauthenticated", "The device's secret is missing or unknown.")
  }

  private static func take(_ fixes: [Fix?], from device: Device, isSOS: Bool = false, answer: JSON, in call: Call)
    async throws -> Response
  {
    if isSOS { try await callForHelp(from: device, in: call) }
    for slice in fixes.compactMap({ $0 }).sorted(by: { $0.time < $1.time }).chunks(of: 200) {
      try await call.keeper.write { try $0.report(Array(slice), from: device.id) }
    }
    // The fixes are stored and judged by now. Only the answer waits, and with it the app's next message.
    let delay = call.throttle.delay(.device, for: "tracker \(device.id)", from: call.address, longest: longestDelay)
    if delay > 0 { try await Task.sleep(for: .seconds(delay)) }
    return Response(json: answer)
  }

  /// A tracker app shows no answer, so only the log can say that its SOS reached nobody.
  private static func callForHelp(from device: Device, in call: Call) async throws {
    let called = try await call.keeper.write(.urgent) { books in
      try device.person.flatMap { try books.callCaretakers(of: $0) } ?? 0
    }
    guard called == 0 else { return }
    call.installation.log.error("A tracker's SOS can reach nobody", ["device": call.ids.text(.device, device.id)])
  }
}
