import TocsinStore
import TocsinSupport

/// The indexes that one server has of each kind.
///
/// A use reads only the places that have changed since the last one, since it may be on the database's writer. What
/// costs as much as a whole kind is left to `settle`, which the server calls in the background.
final class PlaceIndexCache: Sendable {
  private let byKind = Mutex<[String: KindCache]>([:])

  /// The index of one kind or of each, as the transaction sees it. A kind with no places has none.
  func current(of kind: String?, in transaction: AppTransaction) throws -> [PlaceIndex] {
    try transaction.placeKinds.versions(of: kind).map { stored in
      try cache(of: stored.kind).index(at: stored.version, in: transaction)
    }
  }

  /// Reads the kinds that this server lacks, compacts those that have changed, and forgets those that are gone.
  /// - Returns: Whether any kind had changed.
  @discardableResult func settle(in transaction: AppTransaction) throws -> Bool {
    let known = byKind.withLock { Set($0.keys) }
    let versions = try transaction.placeKinds.versions(of: nil)
    for gone in known.subtracting(versions.map(\.kind)) {
      byKind.withLock { $0[gone] = nil }
    }
    let changed = try versions.filter { try cache(of: $0.kind).settle(at: $0.version, in: transaction) }
    return !changed.isEmpty
  }

  private func cache(of kind: String) -> KindCache {
    byKind.withLock { caches in
      let cache = caches[kind] ?? KindCache(kind: kind)
      caches[kind] = cache
      return cache
    }
  }
}

private final class KindCache: Sendable {
  private struct Indexes {
    /// That of the last use. Its version may have been rolled back.
    var latest: PlaceIndex?
    /// The last that was compacted or read whole.
    var settled: PlaceIndex?
    /// The one settled before that. It is kept for a moment, for transactions that still see an older version.
    var earlier: PlaceIndex?
  }

  private let kind: String
  private let indexes = Mutex(Indexes())
  /// Whoever reads the whole kind holds this, so that others who need it wait and do not read it too.
  private let wholeReading = Mutex(())

  init(kind: String) {
    self.kind = kind
  }

  func index(at version: String, in transaction: AppTransaction) throws -> PlaceIndex {
    if let index = try catchUp(to: version, in: transaction) { return index }
    return try wholeReading.withLock { _ in
      if let index = try catchUp(to: version, in: transaction) { return index }
      let index = PlaceIndex(kind: kind, version: version, entries: try transaction.places.indexEntries(of: kind))
      replaceSettled(with: index)
      return index
    }
  }

  /// - Returns: Whether the kind had changed.
  func settle(at version: String, in transaction: AppTransaction) throws -> Bool {
    let known = indexes.withLock { $0 }
    guard known.settled?.version != version else {
      indexes.withLock { $0.earlier = nil }
      return false
    }
    replaceSettled(with: try index(at: version, in: transaction).compacted())
    return true
  }

  private func replaceSettled(with index: PlaceIndex) {
    // The old indexes are freed after the lock is given back, since that takes long for a large one.
    let old = indexes.withLock { indexes in
      let old = indexes
      indexes = Indexes(settled: index, earlier: old.settled)
      return old
    }
    withExtendedLifetime(old) {}
  }

  /// Nil if the store's changes lead to `version` from none of the known indexes.
  private func catchUp(to version: String, in transaction: AppTransaction) throws -> PlaceIndex? {
    let known = indexes.withLock { $0 }
    let starts = [known.latest, known.settled, known.earlier].compactMap { $0 }
    if let same = starts.first(where: { $0.version == version }) { return same }
    for start in starts {
      guard let changed = try transaction.placeKinds.changedPlaces(of: kind, from: start.version, to: version) else {
        continue
      }
      let entries = try transaction.places.indexEntries(of: kind, among: changed)
      let index = start.replacing(changed, with: entries, version: version)
      indexes.withLock { indexes in
        // An index that was settled after `start` is the better one to go on from.
        if start === indexes.latest || start === indexes.settled { indexes.latest = index }
      }
      return index
    }
    return nil
  }
}
