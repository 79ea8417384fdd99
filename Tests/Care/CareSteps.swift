/// The lengths of time that the tests of care step through, in seconds.
enum CareTime {
  static let minute = 60.0
  static let hour = 3600.0
  /// An alert that no caretaker has acknowledged repeats every three minutes. This is just past that.
  static let nextRepeat = 181.0
}

extension Family {
  /// What the caretaker sees of the patient: their state, their newest fix and the open alerts.
  func overview() async throws -> Reply {
    try await call("GET", "care")
  }

  /// Sends fixes from the tracker, as they are written.
  func report(_ fixes: String) async throws {
    try await site.ok("POST /v1/devices/\(tracker.id)/locations", fixes, as: tracker.secret)
  }

  @discardableResult func pressSOS() async throws -> Reply {
    try await site.ok("POST /v1/sos", as: tracker.secret)
  }

  /// A tracker app reports a fix so many metres east of home, dated so many seconds ago.
  func send(_ metres: Double, ago: Double = 0, accuracy: Double = 8, from other: Phone? = nil, _ more: String = "")
    async throws
  {
    let point = east(metres)
    let fix = "lat=\(point.lat)&lon=\(point.lon)&accuracy=\(accuracy)&timestamp=\((site.clock.now - ago).seconds)"
    try await site.ok("GET /track/osmand?id=\((other ?? tracker).secret)&\(fix)\(more)", as: nil)
    try await site.settle()
  }

  /// Sends pairs of metres and age in one request.
  func sendBatch(_ walk: (metres: Double, ago: Double)...) async throws {
    let fixes = walk.map { "{\(east($0.metres).fields), accuracy: 8, time: '\(site.clock.now - $0.ago)'}" }
    try await report("[\(fixes.joined(separator: ", "))]")
    try await site.settle()
  }

  func addTracker() async throws -> Phone {
    let made = try await site.ok("POST /v1/devices", "{platform: tracker, person: '\(patient)'}", as: caretaker.session)
    return Phone(id: made.id, secret: made["secret"].text, token: "")
  }

  func state() async throws -> String { try await overview()["state"].text }

  /// Acts on the first open incident, such as with `take` or `found`.
  @discardableResult func act(_ action: String, _ body: String? = nil, as user: User? = nil) async throws -> Reply {
    let incident = try await overview()["incidents.0.id"].text
    let session = (user ?? caretaker).session
    let reply = try await site.ok("POST /v1/people/\(patient)/incidents/\(incident)/\(action)", body, as: session)
    try await site.settle()
    return reply
  }

  /// The title and the body of the newest push to a phone.
  func lastWords(on other: Phone? = nil) -> String {
    let alert = site.heard(by: other ?? phone, "aps.alert").last ?? .null
    return "\(alert.at("title").text): \(alert.at("body").text)"
  }

  /// Moves the clock on to a time of tomorrow, in UTC.
  func jump(toHour hour: Double) async throws {
    let tomorrow = NamedTimeZone.utc.local(site.clock.now).day + 1
    try await site.pass((NamedTimeZone.utc.start(of: tomorrow) + hour * CareTime.hour).seconds(since: site.clock.now))
  }
}
