import Support
import Wording

extension Content {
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
