import TocsinSupport

/// How many people a file would leave without something by which an alert finds them.
struct ListingLosses: Sendable {
  /// Those who lose any of the parts.
  private(set) var people = 0
  private var addresses = 0
  private var numbers = 0
  private var topics = 0
  private var positions = 0

  mutating func add(changeFrom old: Listing, to new: Listing) {
    let before = addresses + numbers + topics + positions
    if old.email != nil, new.email == nil { addresses += 1 }
    if old.number != nil, new.number == nil { numbers += 1 }
    if !old.topics.isEmpty, new.topics.isEmpty { topics += 1 }
    if old.position != nil, new.position == nil { positions += 1 }
    if addresses + numbers + topics + positions > before { people += 1 }
  }

  var notes: [String] {
    let counts = [("address", addresses), ("number", numbers), ("topics", topics), ("position", positions)]
    return counts.filter { $0.1 > 0 }.map { part, count in
      "People whose cell is empty, and who lose their \(part): \(count.grouped)."
    }
  }
}
