import TocsinFormats
import TocsinSupport
import TocsinWording

/// A title and a body in one language.
package struct Text: Equatable, Sendable {
  /// Bytes.
  package static let titleLimit = 500
  package static let bodyLimit = 20_000
  /// Bytes of a body that stand in for a missing title.
  private static let headingLength = 100

  package var title: String?
  package var body: String

  package init(title: String? = nil, body: String) {
    self.title = title
    self.body = body
  }

  /// The phrases `key.title` and `key.body`.
  package init(phrase key: String, from book: PhraseBook, in language: String?, _ values: [String: String] = [:]) {
    title = book.fill(key + ".title", in: language, values)
    body = book.fill(key + ".body", in: language, values)
  }

  /// What another message calls this one.
  package var heading: String { title ?? body.cut(to: Self.headingLength) }
}

/// The fields of a push that app developers set themselves. They carry Apple's names.
package struct AppleOptions: Equatable, Sendable {
  package var badge: Int?
  package var sound: String?
  package var category: String?
  package var threadID: String?
  /// A push replaces an earlier one with the same id on the phone.
  package var collapseID: String?
  package var isMutable = false
  /// Whether it is a silent push that only wakes the app.
  package var isBackground = false

  /// The start of Tocsin's own collapse ids. No publisher may use it.
  package static let ownCollapsePrefix = "tocsin/"

  package init() {}

  /// For an alert of Tocsin's own that replaces the one before of the same `name`, and that no publisher can replace.
  package mutating func collapse(withOwn name: String) {
    collapseID = Self.ownCollapsePrefix + name
  }
}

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
  package var apple = AppleOptions()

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

  /// What a reader of `language` is shown: the nearest translation, marked if this is a drill.
  package func text(for language: String?) -> Text {
    let text = unmarkedText(for: language)
    guard isDrill else { return text }
    let mark = Self.drillMark(in: language.map(Language.base))
    return Text(title: text.title.map { mark + $0 }, body: mark + text.body)
  }

  /// The nearest translation as it was written.
  package func unmarkedText(for language: String?) -> Text {
    var text = Language.closest(to: language, among: translations.keys).flatMap { translations[$0] } ?? main
    text.title = text.title ?? main.title
    return text
  }

  /// The text of a notification, which also asks the alert's question.
  package func pushText(for language: String?) -> Text {
    var text = text(for: language)
    if asksCheckIn {
      text.body += "\n" + Self.phrases.fill("question", in: language)
    }
    return text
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

/// A change to the words of an alert. What it leaves out stays as it was.
package struct Rewording: Sendable {
  package var title = Change<String>.keep
  package var body: String?
  package var translations: [String: Text]?

  package init(body: String? = nil) {
    self.body = body
  }

  /// A new body drops the old translations, or their readers would still be told the old instruction.
  package func applied(to old: Content) -> Content {
    var content = old
    content.main.title = title.applied(to: old.main.title)
    if let body, body != old.main.body {
      content.main.body = body
      content.translations = [:]
    }
    if let translations {
      content.translations = translations
    }
    return content
  }
}
