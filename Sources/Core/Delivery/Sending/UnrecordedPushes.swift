import TocsinModel

/// The pushes that a crash would repeat: those that are sent and whose outcome is not yet on disk.
///
/// Their number is bounded. Each priority stops short of the bound, and the lower it is the sooner, so that pushes which
/// a slow provider holds can never take the room of more urgent ones.
struct UnrecordedPushes {
  /// The percentage of the bound at which each priority stops, from 0 to 5.
  private static let shares = [60, 65, 70, 75, 85, 95]
  /// Small urgent alerts go on beyond all large ones.
  private static let smallUrgentShare = 98
  /// Once half of the bound is used, answers that take up a fortieth of it are worth a commit of their own.
  private static let partWorthRecording = 40

  private let bound: Int
  /// Those that wait for their answer.
  var inFlight = 0
  /// Those that have their answer.
  var answered = 0

  init(bound: Int) {
    self.bound = bound
  }

  private var count: Int { inFlight + answered }

  func room(at priority: Priority) -> Int {
    bound * Self.shares[priority.rawValue] / 100 - count
  }

  func roomForExpress(at priority: Priority) -> Int {
    let share = priority == .emergency ? 100 : Self.smallUrgentShare
    return bound * share / 100 - count
  }

  /// Whether so much of the bound is used that some pushes may soon have to wait.
  var isTight: Bool { count > bound / 2 }

  var areAnswersWorthRecording: Bool { isTight && answered >= bound / Self.partWorthRecording }
}
