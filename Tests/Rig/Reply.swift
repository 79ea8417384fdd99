/// An answer of the API.
struct Reply: Sendable {
  let status: Int
  let headers: Headers
  let body: Bytes
  /// The body in its `normalized` form, or null if it is not JSON.
  let json: JSON

  init(status: Int, headers: Headers, body: Bytes) {
    self.status = status
    self.headers = headers
    self.body = body
    json = (try? JSON(parsing: body).normalized) ?? .null
  }

  subscript(path: String) -> JSON { json.at(path) }

  var id: String { self["id"].text }
  var items: [JSON] { self["items"].array ?? [] }

  /// Whether it is a refusal with that status whose detail has those words.
  func refuses(_ status: Int, _ words: String = "") -> Bool {
    guard self.status == status, headers["content-type"] == "application/problem+json" else { return false }
    return words.isEmpty || self["detail"].text.contains(words)
  }
}

extension Reply: CustomTestStringConvertible {
  var testDescription: String { "\(status) \(body.prefix(600).text)" }
}
