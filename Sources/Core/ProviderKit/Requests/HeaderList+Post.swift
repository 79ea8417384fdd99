import TocsinNetworking
import TocsinSupport

extension HeaderList {
  private static let post = "POST".bytes
  private static let https = "https".bytes

  /// Starts over with the pseudo-headers of a POST.
  package func startPost(to path: Bytes, at authority: Bytes) {
    removeAll()
    add(":method", Self.post)
    add(":scheme", Self.https)
    add(":authority", authority)
    add(":path", path, indexed: false)
  }
}
