import TocsinFormats
import TocsinSupport
import TocsinWording

/// What an alert says.
package struct Content: Equatable, Sendable {
  /// The kind of an alert that carries one person's words to another.
  package static let messageKind = "message"
  /// The kind of an alert that tells someone how their call for help stands.
  package static let helpStatusKind = "help_status"
  package static let allClearKind = "all_clear"
  /// The kind of a message that says that an alert was a mistake.
  package static let retractionKind = "retraction"

  package var kind: String
  package var main: Text
  /// By language tag.
  package var translations: [String: Text] = [:]
  /// The publisher's own values, which are passed on as they are.
  package var data: JSON = [:]
  package var isDrill = false
  /// Whether it also goes out by email at once, which is short for a step of `reach`.
  package var isMailed = false
  /// The steps that follow the push, as the publisher gave them.
  package var reach: [LadderStep] = []
  /// Whether it goes out in a person's quiet hours at any priority.
  package var breaksQuietHours = false
  /// Whether it asks "Are you safe?".
  package var asksCheckIn = false
  /// The kind of place whose nearest each recipient is told.
  package var nearest: String?
  /// The page that its notification opens.
  package var url: String?
  /// The address of a picture.
  package var image: String?
  package var actions: [ActionButton] = []
  package var localization: Localization?
  package var apple = AppleOptions()
  package var firebase = FirebaseOptions()
  package var verbatim: VerbatimPush?

  package init(_ main: Text, kind: String = "notice") {
    self.main = main
    self.kind = kind
  }

  /// The phrases `key.title` and `key.body`, in every language that the book has them in.
  package init(phrase key: String, from book: PhraseBook, kind: String, _ values: [String: String] = [:]) {
    self.init(Text(phrase: key, from: book, in: "en", values), kind: kind)
    for language in book.languages(of: key + ".body") where language != "en" {
      translations[language] = Text(phrase: key, from: book, in: language, values)
    }
  }

  /// The steps of `reach`, and then the one that `isMailed` stands for.
  package var ladder: [LadderStep] {
    let email = LadderStep(by: .email)
    return isMailed && !reach.contains(email) ? reach + [email] : reach
  }

  /// Whether someone with no working device gets a step without waiting for it.
  package func isFirst(_ step: LadderStep) -> Bool { step.after == reach.map(\.after).min() }

  /// Whether readers of different languages get different pushes.
  package var variesByLanguage: Bool {
    !translations.isEmpty || isDrill || asksCheckIn || nearest != nil
  }

  /// Whether it is for an app and not for a reader. It is then in no list, and waits out no quiet hours.
  package var isForAppAlone: Bool { apple.pushType != .alert || (verbatim != nil && main.isEmpty) }

  package func isPublicByDefault(for audience: Audience) -> Bool { audience.isOpen && !isForAppAlone }

  /// The page that a letter or a message about it leads to.
  package var link: String? { url ?? data["url"]?.string }

  /// What a reader of `language` is shown: the nearest translation, marked if this is a drill.
  package func text(for language: String?) -> Text {
    markedIfDrill(unmarkedText(for: language).flattened, in: language)
  }

  /// The same text for a medium that has subtitles.
  package func subtitledText(for language: String?) -> Text {
    markedIfDrill(unmarkedText(for: language), in: language)
  }

  /// The nearest translation as it was written.
  package func unmarkedText(for language: String?) -> Text {
    var text = Language.closest(to: language, among: translations.keys).flatMap { translations[$0] } ?? main
    text.title = text.title ?? main.title
    text.subtitle = text.subtitle ?? main.subtitle
    return text
  }

  /// The text of a notification, which also asks the alert's question.
  package func pushText(for language: String?) -> Text {
    var text = subtitledText(for: language)
    if asksCheckIn {
      text.body += "\n" + Self.phrases.fill("question", in: language)
    }
    return text
  }

  private func markedIfDrill(_ text: Text, in language: String?) -> Text {
    guard isDrill else { return text }
    let mark = Self.drillMark(in: language.map(Language.base))
    return Text(title: text.title.map { mark + $0 }, subtitle: text.subtitle, body: mark + text.body)
  }

  private static func drillMark(in language: String?) -> String {
    guard let language, let word = drillWords[language] else { return "DRILL: " }
    return "\(word) / DRILL: "
  }

  private static let phrases = PhraseBook(
    yaml: #"question: {en: "Are you safe?", ca: "Esteu bé?", es: "¿Está a salvo?"}"#)

  private static let drillWords = [
    "ar": "تمرين", "ca": "SIMULACRE", "de": "ÜBUNG", "es": "SIMULACRO", "fr": "EXERCICE", "it": "ESERCITAZIONE",
    "ja": "訓練", "ko": "훈련", "nl": "OEFENING", "pl": "ĆWICZENIA", "pt": "SIMULACRO", "uk": "НАВЧАННЯ", "zh": "演习",
  ]
}
