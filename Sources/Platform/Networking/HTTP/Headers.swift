import TocsinSupport

/// Header fields with lower-case names, in order.
package struct Headers: Sendable, Equatable, ExpressibleByDictionaryLiteral {
  package struct Entry: Sendable, Equatable {
    package let name: String
    package let value: String
  }

  package private(set) var entries: [Entry]

  package init(dictionaryLiteral elements: (String, String)...) {
    entries = elements.map(Entry.init)
  }

  /// The first value of the header `name`.
  package subscript(name: String) -> String? {
    entries.first { $0.name == name }?.value
  }

  package func all(_ name: String) -> [String] {
    entries.filter { $0.name == name }.map(\.value)
  }

  package mutating func add(_ name: String, _ value: String) {
    entries.append(Entry(name: name, value: value))
  }

  /// The entries without control characters, by which a value could start a header of its own.
  package var sanitized: [Entry] {
    entries.map { entry in
      guard entry.value.utf8.contains(where: Self.isControl) else { return entry }
      let printable = entry.value.utf8.filter { !Self.isControl($0) }
      return Entry(name: entry.name, value: printable.text)
    }
  }

  private static func isControl(_ byte: UInt8) -> Bool { byte < UInt8(ascii: " ") }
}
