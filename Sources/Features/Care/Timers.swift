import TocsinModel
import TocsinStore

extension TimerKind<Person> {
  /// A patient's next good fix is overdue.
  static let silence = TimerKind("silence")
  /// It is time to check that a push can reach a caretaker.
  static let caretaker = TimerKind("caretaker")
}

extension TimerKind<Alert> {
  /// An alarm is to be repeated, unless it was acknowledged.
  static let careRepeat = TimerKind("care repeat")
  /// An alert with an area has begun, and patients may be in it.
  static let careArea = TimerKind("care area")
  /// An SOS should have reached a provider by now.
  static let sosReach = TimerKind("sos reach")
}
