import TocsinFormats
import TocsinSupport

extension Element {
  struct Pair {
    let name: String
    let value: String
  }

  var isCAP: Bool { name == "alert" && !children.isEmpty }

  /// The pairs of `valueName` and `value` in children such as `parameter`. One child can hold several.
  func pairs(_ name: String) -> [Pair] {
    all(name).flatMap { child in
      zip(child.all("valueName"), child.all("value")).map { Pair(name: $0.text, value: $1.text) }
    }
  }

  func parameter(_ name: String) -> String? {
    pairs("parameter").first { $0.name.lowercased() == name.lowercased() && !$0.value.isEmpty }?.value
  }

  /// A child's text in lower case.
  func word(_ name: String) -> String? { self[name]?.lowercased() }

  func time(_ name: String) -> Instant? { self[name].flatMap(Instant.init(lenient:)) }
}
