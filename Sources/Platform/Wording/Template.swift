import TocsinFormats
import TocsinSupport

/// HTML with holes. `{{name}}` is a value, always escaped. `{{#name}}…{{/name}}` is left out if the value is missing or
/// false and repeated if it is a list, and `{{^name}}…{{/name}}` is the opposite.
package enum Template {
  /// One of `Templates/pages` inside `frame.html`.
  package static func page(_ name: String, _ values: JSON) throws(Problem) -> String {
    let whole = try Templates.file("pages/frame.html").replacing(
      "{{content}}".utf8, with: Templates.file("pages/\(name).html"))
    return render(whole[...], [values])
  }

  static func render(_ template: ArraySlice<UInt8>, _ scopes: [JSON]) -> String {
    var (output, rest) = ("", template)
    while let open = rest.firstRange(of: "{{".utf8), let close = rest[open.upperBound...].firstRange(of: "}}".utf8) {
      output += rest[..<open.lowerBound].text
      let tag = rest[open.upperBound..<close.lowerBound].text
      let isSection = tag.hasPrefix("#") || tag.hasPrefix("^")
      let name = isSection ? String(tag.dropFirst()) : tag
      let value = scopes.reversed().lazy.compactMap { $0[name] }.first ?? .null
      rest = rest[close.upperBound...]
      guard isSection, let end = rest.firstRange(of: "{{/\(name)}}".utf8) else {
        output += Markup.escaped(value.string ?? (value == .null ? "" : value.description))
        continue
      }
      let items = value.array ?? (value == .null || value.bool == false ? [] : [value])
      let shown = tag.hasPrefix("#") ? items : items.isEmpty ? [.null] : []
      output += shown.map { render(rest[..<end.lowerBound], scopes + [$0]) }.joined()
      rest = rest[end.upperBound...]
    }
    return output + rest.text
  }
}
