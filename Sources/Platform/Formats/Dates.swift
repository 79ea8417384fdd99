import TocsinSupport

extension Instant {
  /// Reads RFC 3339 and RFC 822 as other programs write them. A time with no zone is taken as UTC.
  package init?(lenient text: String) {
    let text = text.trimmed
    let plain = text.replacing(/\s?([+-]\d\d):?(\d\d)$/) { "\($0.1):\($0.2)" }
    if let instant = Instant(rfc3339: text) ?? Instant(rfc3339: plain) ?? Instant(rfc3339: text + "Z") {
      self = instant
      return
    }
    let words = text.split { " ,:".contains($0) }.drop { Int($0) == nil }.map { $0.lowercased() }
    let months = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
    guard words.count >= 5, let day = Int(words[0]), let month = months.firstIndex(where: words[1].hasPrefix),
      let year = Int(words[2]), let hour = Int(words[3]), let minute = Int(words[4])
    else { return nil }
    let second = words.dropFirst(5).first.flatMap { $0.first?.isNumber == true ? Int($0) : nil }
    let zone = words.dropFirst(second == nil ? 5 : 6).joined()
    let named = [
      "est": -500, "edt": -400, "cst": -600, "cdt": -500, "mst": -700, "mdt": -600, "pst": -800, "pdt": -700,
    ]
    let offset = (Int(zone) ?? named[zone] ?? 0).clamped(to: -2400...2400)
    guard
      let local = Instant(
        year: (0..<100).contains(year) ? year + 2000 : year, month: month + 1, day: day, hour: hour, minute: minute,
        second: second ?? 0)
    else { return nil }
    self = local - Double(offset / 100 * 3600 + offset % 100 * 60)
  }

  /// From a count since 1970, if that is a time before the year 10,000.
  package init?(epochSeconds: Double) {
    guard (0..<2.5e11).contains(epochSeconds) else { return nil }
    self = .epoch + epochSeconds
  }
}
