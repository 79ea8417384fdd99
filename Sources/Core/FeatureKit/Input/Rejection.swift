/// Why an import did not take a row of its file.
package struct Rejection: Encodable, Sendable {
  /// The number of the row, or of a map's feature, from 1.
  let line: Int
  let reason: String

  package init(line: Int, reason: String) {
    self.line = line
    self.reason = reason
  }
}

/// The account of an import, which lists the first of the rejected rows and counts them all.
package protocol RejectionListing {
  associatedtype Item

  static var listLimit: Int { get }
  var rejected: [Item] { get set }
  var rejectedCount: Int { get set }
}

extension RejectionListing {
  package static var listLimit: Int { 1000 }

  package mutating func reject(_ item: Item) {
    rejectedCount += 1
    if rejected.count < Self.listLimit { rejected.append(item) }
  }
}
