/// Spans of time, in seconds.
enum Seconds {
  static let minute = 60.0
  static let hour = 3600.0
  static let day = 86400.0
}
