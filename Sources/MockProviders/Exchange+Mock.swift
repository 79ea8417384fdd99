import TocsinFormats
import TocsinNetworking
import TocsinSupport

extension Exchange {
  /// The bytes after which the rest of a body is dropped. No provider takes a request of this size.
  private static let bodyLimit = 1 << 20

  /// The host and port by which the client knows the mock.
  var authority: String { head.headers["host"] ?? "" }

  /// Calls `then` once the whole body has arrived.
  func collectBody(then: @escaping (Bytes) -> Void) {
    var body = Bytes()
    onBody = { [self] bytes, isLast in
      if body.count <= Self.bodyLimit { body += bytes }
      used(bytes.count)
      if isLast { then(body) }
    }
    if head.headers["expect"] != nil { used(0) }
  }

  func respond(_ status: Int, with document: JSON) {
    respond(status, headers: ["content-type": "application/json"], body: document.bytes)
  }
}
