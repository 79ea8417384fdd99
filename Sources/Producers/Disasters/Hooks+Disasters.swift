import Alerts
import TocsinDatabase
import TocsinSupport

extension Hooks {
  package mutating func addDisasters() {
    warnings.append { books in
      let unplaced = try books.unplacedEventCount()
      guard unplaced > 0 else { return [] }
      let text = "Official warnings that have no area and reach nobody: \(unplaced.grouped). See Review in the console."
      return [.gap("event_unplaced", text)]
    }
    clockSetBack.append { books, milliseconds in
      try books.db.run("UPDATE feeds SET due_at = due_at - \(milliseconds)")
      // An agency's times do not move with our clock, so each live event gives its alerts their true expiry again.
      try books.reviewLiveEvents(where: "state = 'alerted'", at: books.now)
    }
  }
}
