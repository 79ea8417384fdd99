import TocsinFormats
import TocsinSupport

/// Where an alert stands, read from the answer to `GET /v1/alerts/{id}`.
struct AlertProgress {
  let alert: JSON

  var pushes: JSON { alert["counts"] ?? [:] }
  var people: JSON { alert["people"] ?? [:] }

  /// Whether the newest revision is an all-clear or a retraction.
  var isEnding: Bool { ["all_clear", "retraction"].contains(alert.text(of: "kind")) }

  var isAnythingAccepted: Bool {
    // A repeat or a quiet update can rightly have nobody left to tell.
    let hadNobodyLeft = !isEnding && pushes.number(of: "targeted") == 0 && alert.number(of: "most_accepted") > 0
    return hadNobodyLeft || pushes.number(of: "accepted") > 0 || total(of: "accepted") > 0
  }

  /// Whether an email, a text or a call is pending, or someone waits for a later step.
  var isAnythingToCome: Bool {
    total(of: "pending") > 0 || people.number(of: "pending") > 0 || people["listing"]?.bool == true
  }

  /// A line for each way that was used, one about people, and one about what is still to come.
  var summary: [String] {
    var lines = Way.allCases.compactMap(line(about:))
    // The counts of people are about the warning, and say nothing of its end.
    if people.number(of: "targeted") > 0, !isEnding { lines.append(lineAboutPeople) }
    let options = alert["apns"]
    if options?["background"] != nil || options?["push_type"] != nil {
      lines.append("It is a push for the app, and no alert that a person sees.")
    }
    if isAnythingToCome || people["steps_to_come"]?.bool == true {
      lines.append("The rest is still to come, and the server goes on with it. See /v1/alerts/\(alert.text(of: "id")).")
    }
    return lines
  }

  private func counts(by way: Way) -> JSON { alert["channels"]?[way.rawValue] ?? [:] }

  private func total(of outcome: String) -> Int {
    Way.allCases.reduce(0) { $0 + counts(by: $1).number(of: outcome) }
  }

  private func line(about way: Way) -> String? {
    let counts = counts(by: way)
    guard counts.number(of: "targeted") > 0 else { return nil }
    let occurring = ["accepted", "failed", "expired", "cancelled", "pending"].filter { counts.number(of: $0) > 0 }
    let outcomes = occurring.map { "\(counts.number(of: $0).grouped) \($0)" }
    return "\(way.label): \(outcomes.joined(separator: ", "))."
  }

  private var lineAboutPeople: String {
    let occurring = ["pending", "unreachable", "acknowledged"].filter { people.number(of: $0) > 0 }
    let states = (["reached"] + occurring).map { "\(people.number(of: $0).grouped) \($0)" }
    return "\(countedPeople(people.number(of: "targeted"))): \(states.joined(separator: ", "))."
  }
}
