import Alerts
import TocsinFormats
import TocsinGeo
import TocsinSupport
import TocsinWording

/// An alert that an event has raised.
struct Track {
  let alert: Alert
  let label: String
  let instructions: Set<String>
  /// Whether the event has moved on from it. It still gets the all-clear.
  let isRetired: Bool
}

/// One thing to do, so that an event's alerts say what its messages do.
struct Step {
  enum Action: String, JSONRepresentable { case send, update, cancel, hold, ignore, unplaced }

  let action: Action
  let reason: String
  var strand: Situation.Strand?
  var track: Track?
  /// Whether those who have the alert hear of it again.
  var notifies = false

  /// Pairs each strand with the alert of the same label, and the rest in order.
  static func all(for strands: [Situation.Strand], tracks: [Track], end: Bulletin?, at now: Instant) -> [Step] {
    guard !strands.isEmpty else {
      let owed = tracks.filter { now < $0.alert.revision.expiresAt && $0.alert.revision.content.kind != "all_clear" }
      let isOver = end?.isReplacement == false
      let reason = isOver ? "It is over." : end == nil ? "It has expired." : "Another warning has replaced it."
      return owed.filter { isOver || !$0.isRetired }.map {
        Step(action: .cancel, reason: reason, track: $0, notifies: isOver)
      }
    }
    var free = tracks.filter { !$0.isRetired }
    let matches = strands.map { strand in free.firstIndex { $0.label == strand.label }.map { free.remove(at: $0) } }
    let steps = zip(strands, matches).map { Step(for: $0, track: $1 ?? (free.isEmpty ? nil : free.removeFirst())) }
    return steps + free.map { Step(action: .cancel, reason: "Another alert of the event covers it.", track: $0) }
  }
}

extension Step {
  private init(for strand: Situation.Strand, track: Track?) {
    let missing = strand.missingZones.prefix(20).map(\.description).joined(separator: ", ")
    let lack = missing.isEmpty ? "" : " These zones are not loaded: \(missing)."
    let isRaised = track.map { strand.priority > $0.alert.revision.priority } ?? true
    guard let track, !track.alert.isCancelled else {
      let (action, reason): (Action, String) =
        if let reason = strand.mutedBecause { (.ignore, reason) } else if !isRaised {
          (.ignore, "A person cancelled its alert, and it is no worse since.")
        } else if strand.area == nil, strand.others == nil {
          (.unplaced, "It has no shape." + lack)
        } else if strand.isHeld { (.hold, "It waits for approval." + lack) } else { (.send, "It is new." + lack) }
      self.init(action: action, reason: reason, strand: strand, track: track)
      return
    }
    let isReworded = !strand.instructions.isSubset(of: track.instructions)
    let reason =
      isRaised
      ? "The priority rises." : isReworded ? "The instruction changes." : "Only those who are new to it are told."
    self.init(action: .update, reason: reason + lack, strand: strand, track: track, notifies: isRaised || isReworded)
  }
}

extension Situation.Strand {
  /// Who it is for, and who besides.
  var audiences: (main: Audience, others: Audience?)? {
    area.map { (Audience(area: $0), others) } ?? others.map { ($0, nil) }
  }
}

extension Content {
  /// Says first that it is over, since a cancel's own headline often reads like the warning.
  func allClear(by end: Content?) -> Content {
    func text(_ language: String?) -> Text {
      let (warning, closing) = (self.text(for: language), end?.text(for: language).body)
      let body = closing.flatMap { warning.body.contains($0) ? nil : "\n" + $0 } ?? ""
      let title = Phrases.fill("all_clear.title", in: language, ["title": warning.title ?? warning.body.cut(to: 100)])
      return Text(title: title.cut(to: Text.titleLimit), body: Phrases.fill("all_clear.body", in: language) + body)
    }
    var content = Content(text(nil), kind: "all_clear")
    for language in Set(Phrases.languages(of: "all_clear.body")).union(translations.keys) {
      content.translations[language] = text(language)
    }
    content.data = data
    return content
  }
}
