import TocsinModel
import TocsinSupport
import TocsinWording

extension Content {
  /// The all-clear for this warning. It says first that it is over, since a cancel's own headline often reads like
  /// the warning.
  func allClear(by end: Content?) -> Content {
    var content = Content(allClearText(in: nil, by: end), kind: Self.allClearKind)
    for language in Set(PhraseBook.feeds.languages(of: "all_clear.body")).union(translations.keys) {
      content.translations[language] = allClearText(in: language, by: end)
    }
    content.data = data
    return content
  }

  private func allClearText(in language: String?, by end: Content?) -> Text {
    let warning = text(for: language)
    let title = PhraseBook.feeds.fill("all_clear.title", in: language, ["title": warning.heading])
    var body = PhraseBook.feeds.fill("all_clear.body", in: language)
    if let closing = end?.text(for: language).body, !warning.body.contains(closing) {
      body += "\n" + closing
    }
    return Text(title: title.cut(to: Text.titleLimit), body: body)
  }
}
