/// A request before its body.
package struct RequestHead: Sendable, Equatable {
  package var method = ""
  /// The path and query, still percent-encoded.
  package var target = ""
  package var headers: Headers = [:]

  /// Whether the client waits for `100 Continue` before it sends the body.
  var expectsContinue: Bool { headers["expect"]?.lowercased() == "100-continue" }
}
