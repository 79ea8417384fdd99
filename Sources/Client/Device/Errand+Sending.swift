extension Errand {
  /// The groups in which errands are kept, in the order in which they are sent. The names are those of folders.
  enum Tray: String, CaseIterable {
    case calls, answers, receipts, fixes
  }

  private struct Plea: Encodable {
    var status: CheckInStatus?
    var text: String?
    var location: Fix?
  }

  /// A full batch of fixes takes long on a weak connection.
  private static let patienceForFixes = Duration.seconds(60)

  var tray: Tray {
    switch self {
    case .sos, .help, .checkIn: .calls
    case .acknowledgement: .answers
    case .receipt: .receipts
    case .fixes: .fixes
    }
  }

  /// Whether this errand makes an earlier one needless, or wrong.
  func supersedes(_ earlier: Errand) -> Bool {
    if case (.sos, .sos) = (self, earlier) { return true }
    return contradicts(earlier) || self == earlier
  }

  /// Whether both answer the question of one alert, where the later answer must stand.
  func contradicts(_ earlier: Errand) -> Bool {
    guard case (.checkIn(let alert, _, _), .checkIn(let other, _, _)) = (self, earlier) else { return false }
    return alert == other
  }

  func send(over connection: Connection, as device: DeviceRecord.Credential) async throws -> HelpCall? {
    var request = request(from: device.id)
    if tray == .fixes { request.patience = Self.patienceForFixes }
    switch self {
    case .sos, .help, .checkIn(_, .help, _):
      return try await connection.send(request, as: device.secret, expecting: HelpCall.self)
    case .checkIn:
      _ = try await connection.send(request, as: device.secret, expecting: CheckInAnswer.self)
    case .acknowledgement, .receipt, .fixes:
      _ = try await connection.send(request, as: device.secret, expecting: Connection.NoContent.self)
    }
    return nil
  }

  private struct CheckInAnswer: Decodable {
    let status: CheckInStatus
  }

  private func request(from device: DeviceID) -> Connection.Request {
    switch self {
    case .sos(let fix):
      Connection.Request("POST", "sos", body: Plea(location: fix))
    case .help(let text, let fix):
      Connection.Request("POST", "help-requests", body: Plea(text: text, location: fix))
    case .checkIn(let alert, let status, let fix):
      Connection.Request("POST", "alerts", alert.rawValue, "check-ins", body: Plea(status: status, location: fix))
    case .acknowledgement(let alert):
      Connection.Request("POST", "alerts", alert.rawValue, "ack", body: [String: Int]())
    case .receipt(let alert, let revision):
      Connection.Request("POST", "alerts", alert.rawValue, "receipt", body: ["revision": revision])
    case .fixes(let fixes):
      Connection.Request("POST", "devices", device.rawValue, "locations", body: fixes)
    }
  }
}
