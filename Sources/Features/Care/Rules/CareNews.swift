import TocsinFormats
import TocsinModel
import TocsinSupport
import TocsinWording

/// One thing that caretakers are told about a patient.
struct CareNews {
  let kind: CareAlertKind
  let priority: Priority
  /// The key of its title and body, after `care.`.
  let phrase: String
  /// What the phrase needs beside the patient's `name` and the `seen` of the sighting.
  let values: [String: String]
  var sighting: Sighting?
  /// The public alert in whose area the patient is.
  var cause: Alert.ID?
  /// The incident whose alarm it is.
  var incident: Incident.ID?
  /// Seconds for which earlier alarms of that incident have sounded in vain.
  var unansweredFor = 0.0
  /// Whether it stands until its cause has passed. An exit that is calm or over does not.
  var isLasting: Bool { CareAlertKind.lasting.contains(kind) && (kind != .zoneExit || incident != nil) }

  /// - Parameter phrase: Without it, the kind's own name is the key.
  init(
    _ kind: CareAlertKind, _ priority: Priority, phrase: String? = nil, _ values: [String: String] = [:],
    sighting: Sighting? = nil
  ) {
    self.kind = kind
    self.priority = priority
    self.phrase = phrase ?? kind.rawValue
    self.values = values
    self.sighting = sighting
  }

  /// Its words in every language.
  func content(about patient: Patient) -> Content {
    func text(in language: String) -> Text {
      var allValues = values
      allValues["name"] = patient.person.name
      allValues["seen"] = sighting?.sentence(in: language)
      return Text(phrase: "care.\(phrase)", from: .care, in: language, allValues)
    }
    var content = Content(text(in: PhraseBook.languages[0]), kind: kind.rawValue)
    for language in PhraseBook.languages.dropFirst() {
      content.translations[language] = text(in: language)
    }
    content.breaksQuietHours = true
    return content
  }
}
