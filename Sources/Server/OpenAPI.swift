import TocsinFeatureKit
import TocsinFormats
import TocsinSupport
import TocsinWording

/// Joins the server's own part of the OpenAPI document with those of the plug-ins, and spells out their short forms.
///
/// - `body: Name` is a JSON body, and `query: {name: schema}` are parameters.
/// - A response `Name` is that schema, and `[Name]` a list of it with `limit` and `cursor`.
/// - `$ref: Name` names a schema.
/// - Path parameters and refusals are added to every operation, and who may call it comes from the route table.
enum OpenAPI {
  static func document(joining parts: [String], for routes: [Route]) throws -> JSON {
    let info: JSON = ["version": Release.version]
    var document: JSON = ["openapi": JSON.null, "info": info]
    for part in [try Templates.file("openapi.yaml")] + parts.map(\.bytes) where !part.isEmpty {
      document = merged(document, try YAML.parse(part, typed: true))
    }
    var paths: JSON = [:]
    for path in document["paths"]?.members ?? [] {
      var operations: JSON = [:]
      for method in path.value.members ?? [] {
        let route = routes.first { $0.path == path.name && $0.method == method.name.uppercased() }
        operations[method.name] = operation(method.value, at: path.name, access: route?.access)
      }
      paths[path.name] = operations
    }
    document["paths"] = paths
    return withFullReferences(document)
  }

  private static func merged(_ base: JSON?, _ addition: JSON) -> JSON {
    guard var base, base.members != nil, let members = addition.members else { return addition }
    for member in members {
      base[member.name] = merged(base[member.name], member.value)
    }
    return base
  }

  private static func operation(_ short: JSON, at path: String, access: Access?) -> JSON {
    var operation = short
    operation["body"] = nil
    operation["query"] = nil
    operation["responses"] = responses(of: short)
    operation["parameters"] = parameters(of: short, at: path).json
    if let body = short["body"] {
      operation["requestBody"] = ["required": true, "content": content(["$ref": body])]
    }
    let noCredential: JSON = [:]
    let bearer: JSON = ["bearer": [String]()]
    operation["security"] = .array(access?.requirement == nil ? [noCredential, bearer] : [bearer])
    operation["description"] = "Needs \(access?.requirement ?? "no credential").".json
    return operation
  }

  private static func responses(of short: JSON) -> JSON {
    var responses: JSON = [:]
    for response in short["responses"]?.members ?? [] {
      if let name = response.value.string {
        responses[response.name] = ["description": name, "content": content(["$ref": name])]
      } else if let name = listedSchema(response.value) {
        responses[response.name] = ["description": "A list of \(name)", "content": content(list(of: name))]
      } else {
        responses[response.name] = response.value
      }
    }
    responses["default"] = ["$ref": "#/components/responses/Problem"]
    return responses
  }

  private static func listedSchema(_ response: JSON) -> String? { response.array?.first?.string }

  private static func parameters(of short: JSON, at path: String) -> [JSON] {
    let text: JSON = ["type": "string"]
    var parameters: [JSON] = []
    for segment in path.split(separator: "/") where segment.hasPrefix("{") {
      parameters.append([
        "name": String(segment.dropFirst().dropLast()), "in": "path", "required": true, "schema": text,
      ])
    }
    var query = short["query"] ?? [:]
    if short["responses"]?.members?.contains(where: { listedSchema($0.value) != nil }) == true {
      query["limit"] = ["type": "integer", "minimum": 1, "maximum": 1000]
      query["cursor"] = ["type": "string", "description": "The `next` of the page before."]
    }
    for member in query.members ?? [] {
      parameters.append(["name": member.name, "in": "query", "schema": member.value])
    }
    return parameters + (short["parameters"]?.array ?? [])
  }

  private static func content(_ schema: JSON) -> JSON {
    ["application/json": ["schema": schema]]
  }

  private static func list(of name: String) -> JSON {
    let items: JSON = ["type": "array", "items": ["$ref": name]]
    let properties: JSON = ["items": items, "next": ["type": ["string", "null"]]]
    return ["type": "object", "required": ["items", "next"], "properties": properties]
  }

  private static func withFullReferences(_ json: JSON) -> JSON {
    if let items = json.array { return .array(items.map(withFullReferences)) }
    guard let members = json.members else { return json }
    let expanded = members.map { member in
      guard member.name == "$ref", let name = member.value.string, !name.hasPrefix("#") else {
        return JSON.Member(member.name, withFullReferences(member.value))
      }
      return JSON.Member("$ref", .string("#/components/schemas/" + name))
    }
    return .object(expanded)
  }
}
