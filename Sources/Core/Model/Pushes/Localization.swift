/// The names of texts that an app has in its own translations, which its phones show in place of the alert's words.
package struct Localization: Equatable, Sendable {
  package struct Reference: Equatable, Sendable {
    package let key: String
    /// They fill the blanks of the app's text.
    package let arguments: [String]?

    package init(key: String, arguments: [String]?) {
      self.key = key
      self.arguments = arguments
    }
  }

  package let title: Reference?
  package let subtitle: Reference?
  package let body: Reference?

  package init(title: Reference?, subtitle: Reference?, body: Reference?) {
    self.title = title
    self.subtitle = subtitle
    self.body = body
  }
}
