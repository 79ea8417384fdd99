import TocsinFormats
import TocsinNetworking
import TocsinSupport
import TocsinWording

/// The OpenAPI document as a page for people to read. It needs no script.
struct ReferencePage {
  let document: JSON

  func response() throws -> Response {
    let values: JSON = [
      "title": "Tocsin's API", "language": "en", "isReference": true, "version": document[path: "info", "version"],
      "introduction": Self.words(document[path: "info", "description"]),
      "groups": document["tags"]?.array?.map(group), "schemas": namedSchemas,
    ]
    return Response(page: try Template.page("reference", values))
  }

  // MARK: Operations

  private func group(of tag: JSON) -> JSON {
    var operations: [JSON] = []
    for path in document["paths"]?.members ?? [] {
      for method in path.value.members ?? [] where method.value["tags"]?.array?.first == tag["name"] {
        operations.append(values(of: method.value, called: method.name.uppercased(), at: path.name))
      }
    }
    return ["name": tag["name"], "about": Self.words(tag["description"]), "operations": operations]
  }

  private func values(of operation: JSON, called method: String, at path: String) -> JSON {
    let parameters = (operation["parameters"]?.array ?? []).map(resolved).filter { $0["in"]?.string != "path" }
    var rows = parameters.map { parameter in
      let name = "\(parameter["name"]?.string ?? "") (\(parameter["in"]?.string ?? ""))"
      return Self.row(
        name, parameter["schema"], isRequired: parameter["required"]?.bool, about: parameter["description"])
    }
    if let body = operation["requestBody"] { rows.append(Self.row("Body", carrying: body)) }
    for response in operation["responses"]?.members ?? [] {
      let label = response.name == "default" ? "Refusal" : "Answer \(response.name)"
      rows.append(Self.row(label, carrying: resolved(response.value)))
    }
    return [
      "id": operation["operationId"], "method": method, "path": path, "summary": Self.words(operation["summary"]),
      "needs": operation["description"], "rows": rows,
    ]
  }

  /// A shared parameter or response in place of the reference to it.
  private func resolved(_ part: JSON) -> JSON {
    guard let steps = part["$ref"]?.string?.split(separator: "/").dropFirst() else { return part }
    return steps.reduce(document) { $0[String($1)] ?? [:] }
  }

  /// - Parameter message: A request's body, or a response.
  private static func row(_ label: String, carrying message: JSON) -> JSON {
    guard let content = message["content"]?.members?.first else {
      return row(label, nil, about: message["description"])
    }
    let isJSON = content.name == "application/json"
    let about = isJSON ? nil : message["description"] ?? content.name.json
    return row(label, content.value["schema"], about: about)
  }

  // MARK: Schemas

  private var namedSchemas: [JSON] {
    let schemas = (document[path: "components", "schemas"]?.members ?? []).sorted { $0.name < $1.name }
    return schemas.map { schema in
      let members = Self.rows(ofMembersOf: schema.value, prefix: "")
      let rows = members.isEmpty ? [Self.row("Value", schema.value, about: nil)] : members
      return ["name": schema.name, "about": Self.words(schema.value["description"]), "rows": rows]
    }
  }

  /// A row for each member, and for the members of those that have no name of their own.
  private static func rows(ofMembersOf schema: JSON, prefix: String) -> [JSON] {
    if let item = schema["items"] { return rows(ofMembersOf: item, prefix: prefix + "[]") }
    if let entry = schema["additionalProperties"], schema["properties"] == nil {
      return rows(ofMembersOf: entry, prefix: prefix + ".*")
    }
    return (schema["properties"]?.members ?? []).flatMap { member in
      let name = prefix.isEmpty ? member.name : "\(prefix).\(member.name)"
      let isRequired = schema["required"]?.array?.contains(member.name.json)
      let own = row(name, member.value, isRequired: isRequired, about: member.value["description"])
      return [own] + rows(ofMembersOf: member.value, prefix: name)
    }
  }

  private static func row(_ label: String, _ schema: JSON?, isRequired: Bool? = nil, about: JSON?) -> JSON {
    let kind = (schema.map(kind) ?? []) + (isRequired == true ? [plain(", required")] : [])
    return ["label": label, "kind": kind, "about": words(about)]
  }

  /// The words for a kind of value. Each piece has its `text`, and a schema's name also has a `link`.
  private static func kind(of schema: JSON) -> [JSON] {
    if let name = schema["$ref"]?.string?.split(separator: "/").last.map(String.init) {
      return [["text": name, "link": "#schema-\(name)"]]
    }
    if let choices = (schema["anyOf"] ?? schema["oneOf"])?.array {
      return Array(choices.map(kind).joined(separator: [plain(" or ")]))
    }
    if let values = schema["enum"]?.array { return [plain(values.map(\.description).joined(separator: " | "))] }
    if let item = schema["items"] { return [plain("list of ")] + kind(of: item) + bounds(of: schema) }
    if let entry = schema["additionalProperties"], entry.members != nil { return [plain("map of ")] + kind(of: entry) }
    let types = schema["type"]?.array?.compactMap(\.string) ?? [schema["type"]?.string ?? "any"]
    let format = schema["format"]?.string.map { " (\($0))" } ?? ""
    return [plain(types.joined(separator: " or ") + format)] + bounds(of: schema)
  }

  private static func bounds(of schema: JSON) -> [JSON] {
    let lowest = schema["minimum"].map { " from \($0)" }
    let highest = (schema["maximum"] ?? schema["maxLength"] ?? schema["maxItems"]).map { " up to \($0)" }
    return [lowest, highest].compactMap { $0 }.map(plain)
  }

  private static func plain(_ text: String) -> JSON { ["text": text, "link": JSON.null] }

  /// A description in pieces, where what stood between backticks `isCode`.
  private static func words(_ description: JSON?) -> [JSON] {
    let pieces = description?.string?.split(separator: "`", omittingEmptySubsequences: false) ?? []
    return pieces.enumerated().map { ["text": String($1), "isCode": !$0.isMultiple(of: 2)] }
  }
}
