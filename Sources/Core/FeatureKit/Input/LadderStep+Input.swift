import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

extension LadderStep {
  /// Reads a `reach`. An empty list is a ladder with no steps.
  package static func list(_ field: Field) throws(Problem) -> [LadderStep] {
    try field.list(limit: limit, mayBeEmpty: true).map { item throws(Problem) in
      try item.only(["by", "after", "unless"])
      return try LadderStep(
        by: item.required("by").choice(), after: item["after"]?.int(delays) ?? 0, unless: item["unless"]?.choice())
    }
  }
}

extension ContactWay {
  /// The section of the configuration that sets it up.
  package var section: String { self == .email ? "smtp" : rawValue }
}

extension Installation {
  /// Nobody is to believe that a step will be taken which cannot be.
  package func checkOffers(_ steps: [LadderStep]) throws(Problem) {
    guard let missing = steps.map(\.way).first(where: { !offers($0) }) else { return }
    throw .invalid(
      "The alert asks for \(missing), and this server has no `\(missing.section)` section.", code: "no_provider")
  }
}
