import TocsinSupport
import TocsinWording

extension Content {
  package var variesByLanguage: Bool { !translations.isEmpty || isDrill || asksCheckIn || nearest != nil }

  /// The text of a notification, which also asks the alert's question.
  package func pushText(for language: String?) -> Text {
    var text = text(for: language)
    if asksCheckIn { text.body += "\n" + Phrases.fill("check_in.question", in: language) }
    return text
  }

  /// The phrases `key.title` and `key.body`, in every language that has them.
  package init(phrase key: String, kind: String, _ values: [String: String]) {
    func text(_ language: String) -> Text {
      Text(
        title: Phrases.fill(key + ".title", in: language, values),
        body: Phrases.fill(key + ".body", in: language, values))
    }
    self.init(text("en"), kind: kind)
    for language in Phrases.languages(of: key + ".body") where language != "en" {
      translations[language] = text(language)
    }
  }
}
