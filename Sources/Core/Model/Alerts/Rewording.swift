/// A change to the words of an alert. What it leaves out stays as it was.
package struct Rewording: Sendable {
  package var title = Change<String>.keep
  package var subtitle = Change<String>.keep
  package var body: String?
  package var translations: [String: Text]?
  package var url = Change<String>.keep
  package var image = Change<String>.keep
  package var actions: [ActionButton]?

  package init(body: String? = nil) {
    self.body = body
  }

  /// A new body drops the old translations, a new title or subtitle drops its own, and any new words drop the localisation
  /// keys. Their readers would otherwise still be told the old instruction.
  package func applied(to old: Content) -> Content {
    var content = old
    content.main.title = title.applied(to: old.main.title)
    content.main.subtitle = subtitle.applied(to: old.main.subtitle)
    if let body, body != old.main.body {
      content.main.body = body
      content.translations = [:]
    }
    for tag in content.translations.keys {
      if content.main.title != old.main.title { content.translations[tag]?.title = nil }
      if content.main.subtitle != old.main.subtitle { content.translations[tag]?.subtitle = nil }
    }
    if let translations {
      content.translations = translations
    }
    if content.main != old.main { content.localization = nil }
    content.url = url.applied(to: old.url)
    content.image = image.applied(to: old.image)
    content.actions = actions ?? old.actions
    return content
  }
}
