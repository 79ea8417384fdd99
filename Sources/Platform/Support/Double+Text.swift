extension Double {
  /// The number with exactly so many decimal places.
  package func fixed(places: Int) -> String {
    let scale = (0..<places).reduce(1) { scale, _ in scale * 10 }
    let scaled = Int((magnitude * Double(scale)).rounded())
    let sign = self < 0 ? "-" : ""
    return "\(sign)\(scaled / scale).\((scaled % scale).padded(to: places))"
  }
}
