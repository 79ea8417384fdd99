import TocsinFormats
import TocsinSupport

/// HTML with holes. `{{name}}` is a value, always escaped. `{{#name}}…{{/name}}` is left out if the value is missing or
/// false and repeated if it is a list, and `{{^name}}…{{/name}}` is the opposite.
package enum Template {
  /// One of `Templates/pages` inside `frame.html`.
  package static func page(_ name: String, _ values: JSON) throws(Problem) -> String {
    let frame = try Templates.file("pages/frame.html")
    let content = try Templates.file("pages/\(name).html")
    let whole = frame.replacing("{{content}}".utf8, with: content)
    return render(whole[...], [values])
  }

  /// - Parameter scopes: The objects in which a name is looked up. The last is the innermost, and is tried first.
  package static func render(_ template: ArraySlice<UInt8>, _ scopes: [JSON]) -> String {
    var output = ""
    var rest = template
    while let open = rest.firstRange(of: "{{".utf8), let close = rest[open.upperBound...].firstRange(of: "}}".utf8) {
      output += rest[..<open.lowerBound].text
      let tag = rest[open.upperBound..<close.lowerBound].text
      rest = rest[close.upperBound...]

      let isInverted = tag.hasPrefix("^")
      let isSection = isInverted || tag.hasPrefix("#")
      let name = isSection ? String(tag.dropFirst()) : tag
      let value = lookUp(name, in: scopes)
      if isSection, let endTag = rest.firstRange(of: "{{/\(name)}}".utf8) {
        output += renderSection(rest[..<endTag.lowerBound], for: value, isInverted: isInverted, scopes: scopes)
        rest = rest[endTag.upperBound...]
      } else if value != .null {
        output += Markup.escaped(value.string ?? value.description)
      }
    }
    return output + rest.text
  }

  private static func lookUp(_ name: String, in scopes: [JSON]) -> JSON {
    for scope in scopes.reversed() {
      if let value = scope[name] { return value }
    }
    return .null
  }

  private static func renderSection(
    _ body: ArraySlice<UInt8>, for value: JSON, isInverted: Bool, scopes: [JSON]
  ) -> String {
    let items = items(of: value)
    if isInverted { return items.isEmpty ? render(body, scopes) : "" }
    return items.map { item in render(body, scopes + [item]) }.joined()
  }

  /// A section is shown once for each of these.
  private static func items(of value: JSON) -> [JSON] {
    switch value {
    case .array(let items): items
    case .null, .bool(false): []
    default: [value]
    }
  }
}
