import TocsinFormats

/// Spells out the short forms of schemas, in the plain terms that every generator of clients understands.
///
/// - `$ref: Name` names a schema, and `$ref: Name?` allows null beside it.
/// - `extends: [Name]` has the members of those schemas before its own. They are copied, since generators lose what
///   stands beside an `allOf`.
/// - `pageOf: Name` has `items` and `next`.
/// - `required: all` requires every member.
/// - An `enum` is of texts, and whatever has `properties` is an object.
struct SchemaForms {
  /// By name, as they are written.
  private(set) var named: JSON

  init(_ named: JSON) {
    self.named = named
  }

  /// Returns the name of the page's schema.
  mutating func addPage(of item: String) -> String {
    named[item + "Page"] = ["pageOf": item]
    return item + "Page"
  }

  func isPage(_ name: String) -> Bool { named[path: name, "pageOf"] != nil }

  /// Any part of the document, with every schema in it spelled out.
  func spelledOut(_ json: JSON) -> JSON {
    if let items = json.array { return .array(items.map(spelledOut)) }
    guard json.members != nil else { return json }
    let schema = Self.withType(flattened(json)).mappingMembers { name, value in
      // The members of `properties` are names, which may be spelled like a keyword.
      name == "properties" ? value.mappingMembers { spelledOut($1) } : spelledOut(value)
    }
    return Self.withFullReference(schema)
  }

  private func flattened(_ written: JSON) -> JSON {
    var bases = (written["extends"]?.array ?? []).compactMap { $0.string.flatMap { named[$0] } }.map(flattened)
    if let item = written["pageOf"] { bases.append(Self.page(of: item)) }
    guard !bases.isEmpty || written["required"]?.string == "all" else { return written }

    var properties: JSON = [:]
    for member in (bases + [written]).flatMap({ $0["properties"]?.members ?? [] }) {
      properties[member.name] = member.value
    }
    let required = Set((bases + [written]).flatMap { $0["required"]?.array?.compactMap(\.string) ?? [] })
    let names = properties.members?.map(\.name).filter { written["required"]?.string == "all" || required.contains($0) }

    var schema = written
    schema["extends"] = nil
    schema["pageOf"] = nil
    schema["properties"] = properties
    schema["required"] = names?.isEmpty == false ? names.json : nil
    return schema
  }

  private static func page(of item: JSON) -> JSON {
    let items: JSON = ["type": "array", "items": ["$ref": item]]
    let next: JSON = ["type": ["string", "null"], "description": "The `cursor` of the next page. Null at the end."]
    return ["required": ["items", "next"], "properties": ["items": items, "next": next]]
  }

  private static func withType(_ written: JSON) -> JSON {
    guard written["type"] == nil else { return written }
    var schema = written
    if written["properties"] != nil { schema["type"] = "object".json }
    if let values = written["enum"]?.array {
      schema["type"] = values.contains(.null) ? ["string", "null"].json : "string".json
    }
    return schema
  }

  private static func withFullReference(_ written: JSON) -> JSON {
    guard let name = written["$ref"]?.string, !name.hasPrefix("#") else { return written }
    var schema = written
    let target = "#/components/schemas/" + name.prefix { $0 != "?" }
    guard name.hasSuffix("?") else {
      schema["$ref"] = target.json
      return schema
    }
    let choices: [JSON] = [["$ref": target], ["type": "null"]]
    schema["$ref"] = nil
    schema["anyOf"] = .array(choices)
    return schema
  }
}
