import TocsinFiles
import TocsinFormats
import TocsinSupport

/// A property of features in any letter case, or a pattern of them such as `{STATE}Z{ZONE}`.
struct PropertyPattern {
  private enum Part {
    case literal(String)
    case property(String)
  }

  let text: String
  private let headings: [String]
  private var parts: [Part] = []

  /// - Parameter headings: The properties that the file has.
  init(_ text: String, among headings: [String]) {
    func property(_ name: String) -> Part {
      .property(headings.first { $0.lowercased() == name.lowercased() } ?? name)
    }
    self.text = text
    self.headings = headings
    guard text.contains("{") else {
      parts = [property(text)]
      return
    }
    for piece in text.split(separator: "{") {
      if let (name, rest) = piece.cut(at: "}") {
        parts += [property(name), .literal(rest)]
      } else {
        parts.append(.literal(String(piece)))
      }
    }
  }

  var properties: [String] {
    parts.compactMap { if case .property(let name) = $0 { name } else { nil } }
  }

  /// Nil if the feature lacks one of the properties.
  func fill(from feature: JSON) -> String? {
    var filled = ""
    for part in parts {
      switch part {
      case .literal(let text):
        filled += text
      case .property(let name):
        let value = FeatureTable.cell(name, of: feature).trimmed
        guard !value.isEmpty, !EmptyCell.isMark(value) else { return nil }
        filled += value
      }
    }
    return filled
  }

  func isFilled(byOneOf features: [JSON]) -> Bool { features.contains { fill(from: $0) != nil } }

  func checkIsFilled(byOneOf features: [JSON], for option: String) throws(Problem) {
    guard !isFilled(byOneOf: features) else { return }
    throw .invalid(
      "`\(option)` is \(text.quoted), and no feature has that. \(Self.listing(headings))", code: "missing_column")
  }

  static func listing(_ headings: [String]) -> String {
    "The features have: \(headings.joined(separator: ", ").nonEmpty ?? "no property")."
  }
}
