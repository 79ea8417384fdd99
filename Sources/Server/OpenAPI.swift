import API
import TocsinFormats
import TocsinSupport
import TocsinWording

/// Joins the files of `Templates/openapi` into one OpenAPI document, and spells out their short forms.
///
/// - `body: Name` is a JSON body, and `query: {name: schema}` are parameters.
/// - A response `Name` is that schema, and `[Name]` a list of it with `limit` and `cursor`.
/// - `$ref: Name` names a schema.
/// - Path parameters and refusals are added to every operation, and who may call it comes from the route table.
enum OpenAPI {
  static func document(for routes: [Route]) throws -> JSON {
    var document: JSON = ["openapi": JSON.null, "info": ["version": version] as JSON]
    for name in Templates.all.keys.sorted() where name.hasPrefix("openapi/") {
      document = merged(document, try YAML.parse(Templates.file(name), typed: true))
    }
    let paths = (document["paths"]?.members ?? []).map { path in
      let operations = (path.value.members ?? []).map { method in
        let route = routes.first { $0.path == path.name && $0.method == method.name.uppercased() }
        return JSON.Member(method.name, operation(method.value, at: path.name, access: route?.access))
      }
      return JSON.Member(path.name, .object(operations))
    }
    document["paths"] = .object(paths)
    return withFullReferences(document)
  }

  private static func merged(_ base: JSON?, _ addition: JSON) -> JSON {
    guard var base, base.members != nil, let members = addition.members else { return addition }
    for member in members { base[member.name] = merged(base[member.name], member.value) }
    return base
  }

  private static func operation(_ short: JSON, at path: String, access: Access?) -> JSON {
    var (operation, query) = (short, short["query"] ?? [:])
    var responses: JSON = [:]
    for response in short["responses"]?.members ?? [] {
      if let name = response.value.string {
        responses[response.name] = ["description": name, "content": content(["$ref": name])]
      } else if let name = response.value.array?.first?.string {
        responses[response.name] = ["description": "A list of \(name)", "content": content(list(of: name))]
        query["limit"] = ["type": "integer", "minimum": 1, "maximum": 1000]
        query["cursor"] = ["type": "string", "description": "The `next` of the page before."]
      } else {
        responses[response.name] = response.value
      }
    }
    responses["default"] = ["$ref": "#/components/responses/Problem"]
    let inPath = path.split(separator: "/").filter { $0.hasPrefix("{") }.map { String($0.dropFirst().dropLast()) }
    let parameters: [JSON] =
      inPath.map { ["name": $0, "in": "path", "required": true, "schema": ["type": "string"]] }
      + (query.members ?? []).map { ["name": $0.name, "in": "query", "schema": $0.value] }
    operation["parameters"] = (parameters + (short["parameters"]?.array ?? [])).json
    if let body = short["body"] { operation["requestBody"] = ["required": true, "content": content(["$ref": body])] }
    (operation["body"], operation["query"], operation["responses"]) = (nil, nil, responses)
    let bearer: JSON = ["bearer": [String]()]
    operation["security"] = (access?.requirement == nil ? [[:], bearer] : [bearer]).json
    operation["description"] = "Needs \(access?.requirement ?? "no credential").".json
    return operation
  }

  private static func content(_ schema: JSON) -> JSON { ["application/json": ["schema": schema]] }

  private static func list(of name: String) -> JSON {
    let items: JSON = ["type": "array", "items": ["$ref": name]]
    let properties: JSON = ["items": items, "next": ["type": ["string", "null"]]]
    return ["type": "object", "required": ["items", "next"], "properties": properties]
  }

  private static func withFullReferences(_ json: JSON) -> JSON {
    if let items = json.array { return .array(items.map(withFullReferences)) }
    guard let members = json.members else { return json }
    return .object(
      members.map { member in
        guard member.name == "$ref", let name = member.value.string, !name.hasPrefix("#") else {
          return JSON.Member(member.name, withFullReferences(member.value))
        }
        return JSON.Member("$ref", .string("#/components/schemas/" + name))
      })
  }
}
