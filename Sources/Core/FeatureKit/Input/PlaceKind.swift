import TocsinFormats
import TocsinSupport

/// The kind of place that an alert's `nearest` names.
package enum PlaceKind {
  private static let synonyms = [
    "aed": "defibrillator", "dae": "defibrillator", "dea": "defibrillator", "health_center": "health_centre",
  ]

  /// The one spelling of a kind, such as `assembly_point` for "Assembly point".
  package static func name(_ field: Field) throws(Problem) -> String {
    let words = try field.string(limit: 40).lowercased().split { " -_".contains($0) }
    guard !words.isEmpty, words.joined().allSatisfy({ $0.isLetter || $0.isNumber }) else {
      throw field.refusal("must be letters and digits, such as exit or assembly_point.")
    }
    let kind = words.joined(separator: "_")
    return synonyms[kind] ?? kind
  }
}
