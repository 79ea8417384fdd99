import TocsinSupport
import TocsinWording

/// What an alert says in one language.
package struct Text: Equatable, Sendable {
  /// Bytes of a title, and of a subtitle.
  package static let titleLimit = 500
  package static let bodyLimit = 20_000
  /// Bytes of a body that stand in for a missing title.
  private static let headingLength = 100

  package var title: String?
  package var subtitle: String?
  package var body: String

  package init(title: String? = nil, subtitle: String? = nil, body: String) {
    self.title = title
    self.subtitle = subtitle
    self.body = body
  }

  /// The phrases `key.title` and `key.body`.
  package init(phrase key: String, from book: PhraseBook, in language: String?, _ values: [String: String] = [:]) {
    title = book.fill(key + ".title", in: language, values)
    body = book.fill(key + ".body", in: language, values)
  }

  /// What another message calls this one.
  package var heading: String { title ?? body.cut(to: Self.headingLength) }

  package var isEmpty: Bool { title == nil && subtitle == nil && body.isEmpty }

  /// The text for a medium that has no subtitles, where the subtitle is the first line of the body.
  package var flattened: Text {
    guard let subtitle else { return self }
    return Text(title: title, body: subtitle + "\n" + body)
  }
}
