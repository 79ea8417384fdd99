import TocsinFormats

/// An optional that is written as `null` when it is nil. A plain optional is left out.
@propertyWrapper package struct Nullable<Value> {
  package var wrappedValue: Value?

  package init(wrappedValue: Value?) {
    self.wrappedValue = wrappedValue
  }
}

extension Nullable: Sendable where Value: Sendable {}

extension Nullable: Encodable where Value: Encodable {
  package func encode(to encoder: any Encoder) throws {
    var container = encoder.singleValueContainer()
    try container.encode(wrappedValue)
  }
}

/// The members of several values, as one object.
package struct Merged: Encodable, Sendable {
  private let parts: [any Encodable & Sendable]

  package init(_ parts: [any Encodable & Sendable]) {
    self.parts = parts
  }

  package init(_ parts: any Encodable & Sendable...) {
    self.parts = parts
  }

  package func encode(to encoder: any Encoder) throws {
    // With no parts, it is still an object.
    var container = encoder.container(keyedBy: AnyKey.self)
    for part in parts {
      guard let object = part as? JSON else {
        try part.encode(to: encoder)
        continue
      }
      for member in object.members ?? [] {
        try container.encode(member.value, forKey: AnyKey(stringValue: member.name))
      }
    }
  }
}

/// The name of any member.
struct AnyKey: CodingKey {
  let stringValue: String
  let intValue: Int? = nil

  init(stringValue: String) {
    self.stringValue = stringValue
  }

  init?(intValue: Int) { nil }
}
