import TocsinDatabase
import TocsinModel
import TocsinStore
import TocsinSupport

/// Stores a file's places of one kind. It works in slices, so that no alert waits for it.
struct PlaceImporter: Sendable {
  private static let placesInSlice = 200
  private static let overtaken = Problem.conflict(
    "Places of this kind were changed meanwhile. Import the file again.", code: "import_overtaken")

  let database: AppDatabase
  let indexes: PlaceIndexCache
  let kind: String

  /// - Returns: How many of the places were there already.
  func store(_ rows: [PlaceFile.Row], by principal: Principal) async throws -> Int {
    guard !rows.isEmpty else { return 0 }
    let version = try await database.write { try $0.placeKinds.startNewVersion(of: kind, changing: []) }
    let matches = try await database.read(.bulk) { transaction -> [Place.ID?] in
      guard let index = try indexes.current(of: kind, in: transaction).first else { throw Self.overtaken }
      return PlaceMatcher.matches(for: rows.map(\.place), in: index)
    }
    // A task of its own goes on if the client hangs up.
    let outcome = await Task { try await write(rows, over: matches, version: version) }.result
    if case .failure(let problem as Problem) = outcome, problem.code == Self.overtaken.code { throw problem }
    // The slices that were stored before a failure stay, so the audit log hears of that import too.
    try await database.write { transaction in
      try transaction.placeKinds.noteChange(of: kind, changing: [])
      try transaction.audit.record("place.import", subject: kind, detail: ["places": rows.count], by: principal)
    }
    try outcome.get()
    _ = try await database.read(.bulk) { try indexes.current(of: kind, in: $0) }
    return matches.count { $0 != nil }
  }

  private func write(_ rows: [PlaceFile.Row], over matches: [Place.ID?], version first: String) async throws {
    var version = first
    for slice in Array(zip(rows, matches)).chunks(of: Self.placesInSlice) {
      version = try await database.write(.bulk) { [version] transaction in
        // Two imports at once would each find a place missing.
        guard try transaction.placeKinds.lockVersion(of: kind) == version else { throw Self.overtaken }
        let stored = try slice.map { row, match in try Self.store(row, over: match, in: transaction.places) }
        return try transaction.placeKinds.startNewVersion(of: kind, changing: stored)
      }
    }
  }

  private static func store(_ row: PlaceFile.Row, over match: Place.ID?, in places: PlaceStore) throws -> Place.ID {
    guard let match else { return try places.add(row.place) }
    try places.replace(match, with: places.lock(match, applying: row.fields).place)
    return match
  }
}
