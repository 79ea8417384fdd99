import TocsinSupport

/// One thing that a document holds.
package struct Entry: Sendable {
  /// Where the whole message is.
  struct Link: Sendable {
    let url: String
    /// Changes when the message does.
    let stamp: String

    /// It is stored once the link has been followed.
    var digest: String { shortDigest("\(url) \(stamp)".bytes) }
  }

  /// The message, or as much of it as an index shows.
  var bulletin: Bulletin?
  var link: Link?
  var story: Story?
}

/// An item of plain news.
struct Story: Sendable {
  let id: String
  let title: String
  let summary: String
  let link: String?
  let published: Instant?
}
