import TocsinSupport

extension Double {
  /// Seconds as a stopwatch shows them, such as 4:05 or 1:02:03.
  var stopwatchTime: String {
    let total = Int(rounded())
    let seconds = (total % 60).padded(to: 2)
    let minutes = total / 60
    guard minutes >= 60 else { return "\(minutes):\(seconds)" }
    return "\(minutes / 60):\((minutes % 60).padded(to: 2)):\(seconds)"
  }
}
