import TocsinFeatureKit
import TocsinFormats
import TocsinSupport
import TocsinWording

/// Joins the server's own part of the OpenAPI document with those of the plug-ins. `OperationForms` and `SchemaForms`
/// spell out their short forms.
enum OpenAPI {
  static func document(of plugins: [any Plugin.Type], for routes: [Route]) throws -> JSON {
    let info: JSON = ["version": Release.version]
    var document: JSON = ["openapi": JSON.null, "info": info]
    var tags: [JSON] = []
    let ownPart = try YAML.parse(Templates.file("openapi.yaml"), typed: true)
    let parts = try plugins.filter { !$0.openAPI.isEmpty }.map { plugin in
      (yaml: try YAML.parse(plugin.openAPI.bytes, typed: true), name: "\(plugin)")
    }
    for (written, name) in parts + [(ownPart, "Server")] {
      var part = written
      let tag = part["tag"] ?? ["name": name]
      part["tag"] = nil
      if let paths = part["paths"] {
        part["paths"] = paths.mappingMembers { $1.mappingMembers { tagged($1, with: tag) } }
        tags.append(tag)
      }
      document = merged(document, part)
    }
    document["tags"] = .array(tags.sorted { $0["name"]?.string ?? "" < $1["name"]?.string ?? "" })

    var schemas = SchemaForms(document[path: "components", "schemas"] ?? [:])
    document["paths"] = document["paths"]?.mappingMembers { path, operations in
      operations.mappingMembers { method, operation in
        let route = routes.first { $0.path == path && $0.method == method.uppercased() }
        return OperationForms(operation, at: path, access: route?.access).spelledOut(with: &schemas)
      }
    }
    document[path: "components", "schemas"] = schemas.named
    return schemas.spelledOut(document)
  }

  private static func tagged(_ operation: JSON, with tag: JSON) -> JSON {
    merged(operation, ["tags": [tag["name"]]])
  }

  private static func merged(_ base: JSON?, _ addition: JSON) -> JSON {
    guard var base, base.members != nil, let members = addition.members else { return addition }
    for member in members {
      base[member.name] = merged(base[member.name], member.value)
    }
    return base
  }
}

extension JSON {
  /// An object with each value replaced. Any other value stays as it is.
  func mappingMembers(_ transform: (_ name: String, _ value: JSON) -> JSON) -> JSON {
    guard let members else { return self }
    return .object(members.map { Member($0.name, transform($0.name, $0.value)) })
  }
}
