/// Keeps one request and answer of each form that the tests see. `Tests/Outside/test_openapi.py` checks them against
/// `/openapi.json` afterwards.
enum Exchanges {
  /// Bytes. A larger body is a long list of the same forms.
  private static let bodyLimit = 100_000

  private static let file = Result { try File(writing: projectRoot + "/.build/exchanges.jsonl", replacing: true) }
  private static let seenForms = Shared(Set<String>())

  static func record(_ method: String, _ target: String, body: Bytes?, reply: Reply) throws {
    guard reply.body.count <= bodyLimit else { return }
    let request = body.flatMap { $0.count <= bodyLimit ? try? JSON(parsing: $0) : nil }
    let path = target.cut(at: "?")?.before ?? target
    let route = path.split(separator: "/").map { $0.utf8.count < PublicIDs.length ? $0 : "*" }.joined(separator: "/")
    let queryNames = target.cut(at: "?")?.after.split(separator: "&").compactMap { $0.cut(at: "=")?.before } ?? []
    let form = "\(method) \(route) \(queryNames) \(reply.status) \(form(of: request ?? .null)) \(form(of: reply.json))"
    let exchange: JSON = [
      "method": method, "target": target, "request": request, "status": reply.status,
      "type": reply.headers["content-type"], "answer": reply.json,
    ]
    let file = try file.get()
    try seenForms.change { seen in
      Result { if seen.insert(form).inserted { try file.write(exchange.bytes + "\n".utf8) } }
    }.get()
  }

  /// The names and kinds of a value's parts, with the texts that may be those of an enumeration.
  private static func form(of json: JSON) -> String {
    switch json {
    case .object(let members): "{\(members.map { "\($0.name):\(form(of: $0.value))" }.joined(separator: ","))}"
    case .array(let items): "\(Set(items.map(form)).sorted())"
    case .string(let text): isWord(text) ? text : "text"
    case .int: "whole"
    case .double: "number"
    case .bool: "flag"
    case .null: "null"
    }
  }

  private static func isWord(_ text: String) -> Bool {
    text.utf8.allSatisfy { (UInt8(ascii: "_")...UInt8(ascii: "z")).contains($0) }
  }
}
