import TocsinFormats
import TocsinSupport

/// A request as an `async` handler sees it.
package struct Request: Sendable {
  package let head: RequestHead
  package let peer: IPAddress
  package let body: RequestBody

  package var method: String { head.method }

  package var headers: Headers { head.headers }

  package var path: String { head.path }

  package func query() throws(Problem) -> Field { try head.query() }

  /// Reads `a=1&b=2`.
  package static func form(_ text: String) throws(Problem) -> Field {
    var members: [JSON.Member] = []
    var names = Set<String>()
    for pair in text.utf8.split(separator: UInt8(ascii: "&")).map(\.text) {
      let parts = pair.cut(at: "=")
      let encodedName = parts?.before ?? pair
      let encodedValue = parts?.after ?? ""
      guard let name = percentDecoded(encodedName, plusIsSpace: true),
        let value = percentDecoded(encodedValue, plusIsSpace: true)
      else { throw .invalid("The parameter \(encodedName.quoted) is not percent-encoded UTF-8.") }
      guard names.insert(name).inserted else { throw .invalid("The parameter \(name.quoted) is given twice.") }
      members.append(JSON.Member(name, .string(value)))
    }
    return Field(.object(members), isTextual: true)
  }
}

extension RequestHead {
  /// The target without its query, still percent-encoded.
  package var path: String {
    guard let mark = target.utf8.firstIndex(of: UInt8(ascii: "?")) else { return target }
    return target.utf8[..<mark].text
  }

  /// The query's parameters as an object of text. A parameter that is given twice is refused, not guessed at.
  package func query() throws(Problem) -> Field {
    guard let mark = target.utf8.firstIndex(of: UInt8(ascii: "?")) else { return Field([:], isTextual: true) }
    return try Request.form(target.utf8[mark...].dropFirst().text)
  }
}
