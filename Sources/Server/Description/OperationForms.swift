import TocsinFeatureKit
import TocsinFormats

/// Spells out the short forms of one operation.
///
/// - `body: Name` is a JSON body, `form: Name` a form, and `upload: words` a file of any type.
/// - `query: {name: schema}` are parameters. A schema with `required: true` makes its parameter required.
/// - A response `Name` is that schema, and `[Name]` a page of it. One such as `text/csv` has that media type, and several
///   are parted by spaces.
/// - Path parameters and refusals are added, as are `limit` and `cursor` for a page. Who may call it comes from the route.
struct OperationForms {
  private static let anyFile = "application/octet-stream"
  private static let bytes: JSON = ["type": "string", "format": "binary"]
  private static let text: JSON = ["type": "string"]

  private let short: JSON
  private let path: String
  private let access: Access?

  init(_ short: JSON, at path: String, access: Access?) {
    self.short = short
    self.path = path
    self.access = access
  }

  /// - Parameter schemas: It gains the pages that the operation answers with.
  func spelledOut(with schemas: inout SchemaForms) -> JSON {
    var operation = short
    for name in ["body", "form", "upload", "query"] {
      operation[name] = nil
    }
    var isPaged = false
    operation["responses"] = short["responses"]?.mappingMembers { _, response in
      guard let name = response.array?.first?.string.map({ schemas.addPage(of: $0) }) ?? response.string else {
        return response
      }
      isPaged = isPaged || schemas.isPage(name)
      return Self.response(name)
    }
    operation[path: "responses", "default"] = ["$ref": "#/components/responses/Problem"]
    operation["parameters"] = parameters(isPaged: isPaged).json
    operation["requestBody"] = requestBody ?? short["requestBody"]

    let noCredential: JSON = [:]
    let bearer: JSON = ["bearer": [String]()]
    operation["security"] = .array(access?.requirement == nil ? [noCredential, bearer] : [bearer])
    operation["description"] = "Needs \(access?.requirement ?? "no credential").".json
    return operation
  }

  private var requestBody: JSON? {
    func body(_ type: String, _ schema: JSON) -> JSON {
      ["required": true, "content": [type: ["schema": schema]]]
    }
    if let name = short["body"] { return body("application/json", ["$ref": name]) }
    if let name = short["form"] { return body("application/x-www-form-urlencoded", ["$ref": name]) }
    guard let words = short["upload"] else { return nil }
    var upload = body(Self.anyFile, Self.bytes)
    upload["description"] = words
    return upload
  }

  private static func response(_ written: String) -> JSON {
    let names = written.split(separator: " ").map(String.init)
    var content: JSON = [:]
    for name in names {
      if name.contains("/") {
        content[path: name, "schema"] =
          name.hasPrefix("text/") ? text : (name.hasSuffix("+json") ? ["type": "object"] : bytes)
      } else {
        content[path: "application/json", "schema"] = ["$ref": name]
      }
    }
    // Generators know only text and JSON, and give the bytes of anything else only under this type.
    if content.members?.allSatisfy({ $0.value["schema"] == bytes }) == true { content[anyFile] = ["schema": bytes] }
    return ["description": names.joined(separator: " or "), "content": content]
  }

  private func parameters(isPaged: Bool) -> [JSON] {
    let inPath: [JSON] = path.split(separator: "/").filter { $0.hasPrefix("{") }.map { segment in
      ["name": String(segment.dropFirst().dropLast()), "in": "path", "required": true, "schema": Self.text]
    }
    var query = short["query"] ?? [:]
    if isPaged {
      query["limit"] = ["type": "integer", "minimum": 1, "maximum": 1000]
      query["cursor"] = ["type": "string", "description": "The `next` of the page before."]
    }
    let inQuery: [JSON] = (query.members ?? []).map { member in
      var schema = member.value
      schema["required"] = nil
      let parameter: JSON = [
        "name": member.name, "in": "query", "required": member.value["required"], "description": schema["description"],
        "schema": schema,
      ]
      return parameter.compacted
    }
    return inPath + inQuery + (short["parameters"]?.array ?? [])
  }
}
