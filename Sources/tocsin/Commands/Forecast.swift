import TocsinFormats
import TocsinSupport

/// Whom an alert would reach, read from the answer to a dry run.
struct Forecast {
  /// A longer time is given in minutes.
  private static let mostSecondsShown = 120.0

  let answer: JSON

  func show() {
    let unlocated = answer.number(of: "unlocated")
    let note = unlocated > 0 ? " \(unlocated.grouped) have no recent fix." : ""
    say("It would go to \(counted(answer.number(of: "recipients"), "device")).\(note) Nothing was sent.")
    if let people = answer["people"], people.number(of: "targeted") > 0 {
      let targeted = countedPeople(people.number(of: "targeted"))
      say("It is for \(targeted), of whom \(people.number(of: "unreachable").grouped) cannot be reached.")
    }
    for way in Way.allCases {
      if let channel = answer["channels"]?[way.rawValue] { say(line(about: channel, by: way)) }
    }
  }

  private func line(about channel: JSON, by way: Way) -> String {
    var line = "\(way.label): up to \(countedPeople(channel.number(of: "recipients")))"
    if way == .text { line += ", in \(counted(channel.number(of: "segments"), "segment"))" }
    if let seconds = channel["seconds"]?.double, seconds > 0 { line += ", over about \(Self.duration(seconds))" }
    let overLimit = channel.number(of: "over_limit")
    if overLimit > 0 { line += ". The daily limit would stop \(overLimit.grouped)" }
    return line + "."
  }

  private static func duration(_ seconds: Double) -> String {
    let isLong = seconds > mostSecondsShown
    let amount = isLong ? seconds / 60 : seconds
    return counted(Int(exactly: amount.rounded(.up)) ?? .max, isLong ? "minute" : "second")
  }
}
