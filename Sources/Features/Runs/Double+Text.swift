import TocsinSupport

extension Double {
  /// The number with exactly so many decimal places.
  func fixed(places: Int) -> String {
    let scale = (0..<places).reduce(1) { scale, _ in scale * 10 }
    let scaled = Int((magnitude * Double(scale)).rounded())
    let sign = self < 0 ? "-" : ""
    return "\(sign)\(scaled / scale).\((scaled % scale).padded(to: places))"
  }

  /// Seconds as a stopwatch shows them, such as 4:05 or 1:02:03.
  var stopwatchTime: String {
    let total = Int(rounded())
    let seconds = (total % 60).padded(to: 2)
    let minutes = total / 60
    guard minutes >= 60 else { return "\(minutes):\(seconds)" }
    return "\(minutes / 60):\((minutes % 60).padded(to: 2)):\(seconds)"
  }
}
