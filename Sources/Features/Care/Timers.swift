import TocsinModel
import TocsinStore

extension TimerKind<Person> {
  /// Something about a patient is due: a fix, the end of a wait, an arrival, or the hours of a zone.
  static let watch = TimerKind("silence")
  /// It is time to check that a push can reach a caretaker.
  static let caretaker = TimerKind("caretaker")
}

extension TimerKind<Alert> {
  /// An alarm is to be repeated, unless it was acknowledged.
  static let careRepeat = TimerKind("care repeat")
  /// An alert with an area has begun, and patients may be in it.
  static let careArea = TimerKind("care area")
  /// It is time to look whom the push of an alert has missed.
  static let careMail = TimerKind("care mail")
  /// An SOS should have reached a provider by now.
  static let sosReach = TimerKind("sos reach")
}
