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
}
