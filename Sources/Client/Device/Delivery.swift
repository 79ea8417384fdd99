/// What has become of something that the client keeps on disk until the server has it.
public enum Delivery<Answer: Sendable>: Sendable {
  case sent(Answer)
  /// The server does not have it yet, for that reason. The client goes on trying.
  case waiting(TocsinError)

  public var isSent: Bool {
    if case .sent = self { true } else { false }
  }

  func map<Other>(_ transform: (Answer) -> Other) -> Delivery<Other> {
    switch self {
    case .sent(let answer): .sent(transform(answer))
    case .waiting(let reason): .waiting(reason)
    }
  }
}

/// Something that a device tells the server.
public enum Errand: Codable, Hashable, Sendable {
  case sos(Fix?)
  case help(text: String?, Fix?)
  case checkIn(AlertID, CheckInStatus, Fix?)
  case acknowledgement(AlertID)
  case receipt(AlertID, revision: Int)
  case fixes([Fix])
}

public enum CheckInStatus: String, Codable, Sendable {
  case safe, help
}

/// The end of something that had to wait.
public enum LateOutcome: Hashable, Sendable {
  /// It has a `HelpCall` if the errand called for help.
  case sent(Errand, HelpCall?)
  /// The errand is dropped.
  case refused(Errand, Refusal)
  /// The device gets no push until `register` or `signIn` succeeds.
  case registrationRefused(Refusal)
}
