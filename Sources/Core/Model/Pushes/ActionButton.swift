/// A button on a notification.
package struct ActionButton: Equatable, Sendable {
  /// What the app is told when the button is pressed.
  package let id: String
  package let title: String
  /// The page that it opens.
  package let url: String?

  package init(id: String, title: String, url: String?) {
    self.id = id
    self.title = title
    self.url = url
  }
}
