/// Values that are dear to make, kept up to a total cost. Those that were used longest ago make room for new ones.
package final class BoundedCache<Key: Hashable & Sendable, Value: Sendable>: Sendable {
  private struct Entry {
    let value: Value
    let cost: Int
    var lastUse: Int
  }

  private struct Contents {
    var entries: [Key: Entry] = [:]
    var cost = 0
    /// Counts every use, and so puts them in order.
    var uses = 0

    mutating func remove(_ key: Key) {
      cost -= entries.removeValue(forKey: key)?.cost ?? 0
    }

    mutating func shrink(to wantedCost: Int) {
      let oldestFirst = entries.sorted { $0.value.lastUse < $1.value.lastUse }
      for (key, _) in oldestFirst where cost > wantedCost {
        remove(key)
      }
    }
  }

  private let costLimit: Int
  /// A full cache frees at least this much, so that it sorts its entries seldom.
  private let leastFreed: Int
  private let contents = Mutex(Contents())

  package init(costLimit: Int) {
    self.costLimit = costLimit
    leastFreed = costLimit / 8
  }

  package subscript(key: Key) -> Value? {
    contents.withLock { contents in
      contents.uses += 1
      let use = contents.uses
      contents.entries[key]?.lastUse = use
      return contents.entries[key]?.value
    }
  }

  /// A value that costs more than the limit is kept alone.
  package func insert(_ value: Value, for key: Key, cost: Int) {
    contents.withLock { contents in
      contents.remove(key)
      if contents.cost + cost > costLimit { contents.shrink(to: costLimit - max(cost, leastFreed)) }
      contents.uses += 1
      let entry = Entry(value: value, cost: cost, lastUse: contents.uses)
      contents.entries[key] = entry
      contents.cost += cost
    }
  }
}
