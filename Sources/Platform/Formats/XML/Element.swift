import TocsinSupport

/// An XML element. Names are compared without their prefix, since feeds use prefixes that they never declare.
package struct Element: Sendable, Equatable {
  package var name: String
  package var prefix = ""
  package var attributes: [String: String] = [:]
  /// The text directly inside it, without the white space at either end.
  package var text: String
  package var children: [Element]

  package init(_ name: String, _ text: String = "", _ children: [Element] = [], attributes: [String: String] = [:]) {
    (self.name, self.text, self.children, self.attributes) = (name, text, children, attributes)
  }

  /// A list becomes one element for each of its items.
  package static func all(named name: String, from json: JSON) -> [Element] {
    switch json {
    case .null: []
    case .array(let items): items.flatMap { all(named: name, from: $0) }
    case .object(let members): [Element(name, "", members.flatMap { all(named: $0.name, from: $0.value) })]
    default: [Element(name, json.string?.trimmed ?? json.description)]
    }
  }

  package func all(_ name: String) -> [Element] { children.filter { $0.name == name } }

  /// The first text that a child of this name has.
  package subscript(name: String) -> String? { children.first { $0.name == name && !$0.text.isEmpty }?.text }

  /// The outermost elements, this one included, for which `test` holds.
  package func find(_ test: (Element) -> Bool) -> [Element] { test(self) ? [self] : children.flatMap { $0.find(test) } }

  /// As a document, in UTF-8.
  package var document: Bytes { ("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" + written(indent: "")).bytes }

  private func written(indent: String) -> String {
    let tag = name + attributes.sorted(by: <).map { " \($0)=\"\(Markup.escaped($1))\"" }.joined()
    let inside =
      children.isEmpty
      ? Markup.escaped(text) : "\n" + children.map { $0.written(indent: indent + "  ") }.joined() + indent
    return "\(indent)<\(tag)>\(inside)</\(name)>\n"
  }
}
