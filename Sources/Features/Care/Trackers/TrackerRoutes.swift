import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// The protocols of tracker apps. With a valid secret the answer is 200 whatever the message, since any other answer
/// blocks the app's queue for good.
enum TrackerRoutes {
  /// Bytes of a body.
  private static let batchSizeLimit = 8 << 20
  private static let singleSizeLimit = 1 << 20
  /// Fixes of one transaction, so that a long backlog holds up no alert.
  private static let fixesInSlice = 200
  /// Seconds by which an answer is held back past the rate limit. Apps give up after 15 or more.
  private static let longestDelay = 5.0

  static let all = [
    Route("POST", "/track/owntracks", .tracker, traits: [.watchful], handler: ownTracks),
    Route("POST", "/track/overland", .tracker, traits: [.watchful], handler: overland),
    Route("GET", "/track/osmand", .tracker, traits: [.watchful], handler: osmAnd),
    Route("POST", "/track/osmand", .tracker, traits: [.watchful], handler: osmAnd),
    Route("POST", "/track/traccar", .tracker, traits: [.watchful], handler: traccarServer),
  ]

  private static func ownTracks(_ request: RequestContext) async throws -> Response {
    let login = credential(of: request, scheme: "basic").flatMap { Bytes(base64: $0) }
    let device = try await device(withSecret: login?.text.cut(at: ":")?.after, in: request)
    let message = TrackerMessage(ownTracks: try await json(of: request), now: request.now)
    try await take(message, from: device, in: request)
    return Response(json: .array([]))
  }

  private static func overland(_ request: RequestContext) async throws -> Response {
    let device = try await device(withSecret: credential(of: request, scheme: "bearer"), in: request)
    let message = TrackerMessage(overland: try await json(of: request), now: request.now)
    try await take(message, from: device, in: request)
    return Response(json: ["result": "ok"])
  }

  private static func osmAnd(_ request: RequestContext) async throws -> Response {
    let bytes = try await body(of: request, limit: singleSizeLimit)
    let sent = OsmAndRequest(body: bytes, query: request.http.head.target.cut(at: "?")?.after ?? "")
    let device = try await device(withSecret: sent.secret, in: request)
    try await take(sent.message(now: request.now), from: device, in: request)
    return Response(json: [:])
  }

  /// A Traccar server forwards all its devices to one address, so each has its own secret among its attributes.
  private static func traccarServer(_ request: RequestContext) async throws -> Response {
    let body = try await json(of: request, limit: singleSizeLimit)
    let secret = body["device"]?["attributes"]?["tocsinSecret"] ?? body["device"]?["uniqueId"]
    let device = try await device(withSecret: secret?.string, in: request)
    // An event that the server has made up itself, such as that the device is offline, is no sign of life.
    let message = TrackerMessage(traccar: body, now: request.now)
    if body["position"] != nil || !message.alarms.isEmpty { try await take(message, from: device, in: request) }
    return Response(json: [:])
  }

  // MARK: Reading the request

  private static func credential(of request: RequestContext, scheme: String) -> String? {
    guard let header = request.http.headers["authorization"]?.cut(at: " "), header.before.lowercased() == scheme else {
      return nil
    }
    return header.after.trimmed
  }

  private static func device(withSecret secret: String?, in request: RequestContext) async throws -> Device {
    if let secret {
      let device = try await request.database.read { try $0.devices.find(withSecret: secret.trimmed) }
      if let device { return device }
    }
    try request.takeTurn()
    throw Problem(status: 401, code: "unauthenticated", "The device's secret is missing or unknown.")
  }

  private static func json(of request: RequestContext, limit: Int = batchSizeLimit) async throws -> JSON {
    let bytes = try await body(of: request, limit: limit)
    return (try? JSON(parsing: bytes, lenient: true)) ?? .null
  }

  /// A body over the limit reads as empty, since the app would send it for ever. One that could not be read this time
  /// is refused, since a 200 would make the app drop its fixes.
  private static func body(of request: RequestContext, limit: Int) async throws -> Bytes {
    do {
      return try await request.http.body.collect(limit: limit)
    } catch {
      guard error.status == 413 else { throw error }
      request.installation.log.warning("A tracker's message was too large, and is dropped", ["limit": limit])
      return []
    }
  }

  // MARK: Acting on it

  private static func take(_ message: TrackerMessage, from device: Device, in request: RequestContext) async throws {
    let fixes = message.fixes.sorted { $0.claimedTime < $1.claimedTime }
    if !message.alarms.isEmpty { try await raise(message.alarms, from: device, at: fixes.last, in: request) }
    let urgency = try await request.urgencyOfFixes(from: device)
    for slice in fixes.chunks(of: fixesInSlice) {
      try await request.database.write(urgency) { try $0.positions.report(Array(slice), from: device.id) }
    }
    if message.isPing || fixes.isEmpty {
      try await request.database.write(urgency) { transaction in
        guard let reporter = try transaction.devices.find(device.id).flatMap(Reporter.init) else { return }
        try transaction.fixRules.judge([], ping: Ping(battery: message.battery), from: reporter)
      }
    }
    // The fixes are stored and judged by now. Only the answer waits, and with it the app's next message.
    let throttle = request.throttle
    let delay = throttle.delay(
      throttle.rules.perDevice, for: "tracker \(device.id)", from: request.address, longest: longestDelay)
    if delay > 0 { try await Task.sleep(for: .seconds(delay)) }
  }

  /// A tracker app shows no answer, so only the log can say that its SOS reached nobody.
  private static func raise(_ alarms: Set<CareAlertKind>, from device: Device, at fix: Fix?, in request: RequestContext)
    async throws
  {
    let called = try await request.database.write(.urgent) { transaction -> Int? in
      guard let reporter = Reporter(device) else { return 0 }
      for kind in CareAlertKind.incidents where kind != .sos && alarms.contains(kind) {
        try transaction.sos.noteAlarm(kind, by: reporter, from: fix)
      }
      guard alarms.contains(.sos) else { return nil }
      return try transaction.sos.callCaretakers(by: reporter, from: fix) ?? 0
    }
    guard called == 0 else { return }
    request.installation.log.error("A tracker's SOS can reach nobody", ["device": request.ids.text(device.id)])
  }
}
