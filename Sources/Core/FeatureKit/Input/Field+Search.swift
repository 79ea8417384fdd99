import TocsinFormats
import TocsinSupport

extension Field {
  /// Bytes.
  private static let searchLimit = 200

  /// The parameter `search` of a query. It is empty if there is none.
  package func search() throws(Problem) -> String {
    try self["search"]?.string(limit: Self.searchLimit, mayBeEmpty: true) ?? ""
  }
}
