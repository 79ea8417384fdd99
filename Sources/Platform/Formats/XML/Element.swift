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
    self.name = name
    self.text = text
    self.children = children
    self.attributes = attributes
  }

  /// Turns JSON into elements. A list becomes one element for each of its items.
  package static func all(named name: String, from json: JSON) -> [Element] {
    switch json {
    case .null:
      return []
    case .array(let items):
      return items.flatMap { all(named: name, from: $0) }
    case .object(let members):
      let children = members.flatMap { all(named: $0.name, from: $0.value) }
      return [Element(name, "", children)]
    default:
      return [Element(name, json.string?.trimmed ?? json.description)]
    }
  }

  package func all(_ name: String) -> [Element] { children.filter { $0.name == name } }

  /// The first text that a child of this name has.
  package subscript(name: String) -> String? { children.first { $0.name == name && !$0.text.isEmpty }?.text }

  /// The outermost elements, this one included, for which `test` holds.
  package func find(_ test: (Element) -> Bool) -> [Element] {
    if test(self) { return [self] }
    return children.flatMap { $0.find(test) }
  }

  /// A document in UTF-8 that has this element as its root.
  package var document: Bytes {
    let declaration = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
    return (declaration + written(indent: "")).bytes
  }

  private func written(indent: String) -> String {
    var output = "\(indent)<\(name)"
    for (key, value) in attributes.sorted(by: { $0.key < $1.key }) {
      output += " \(key)=\"\(Markup.escaped(value))\""
    }
    output += ">"
    if children.isEmpty {
      output += Markup.escaped(text)
    } else {
      output += "\n"
      for child in children {
        output += child.written(indent: indent + "  ")
      }
      output += indent
    }
    output += "</\(name)>\n"
    return output
  }
}
