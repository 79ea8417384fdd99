import TocsinDatabase
import TocsinModel
import TocsinStore
import TocsinSupport

/// Stores a file's places of one kind. It works in slices, so that no alert waits for it.
struct PlaceImporter: Sendable {
  private static let placesInSlice = 200
  private static let overtakenCode = "import_overtaken"

  let database: AppDatabase
  let indexes: PlaceIndexCache
  let kind: String

  /// - Returns: How many of the places were there already.
  func store(_ rows: [PlaceFile.Row], by principal: Principal) async throws -> Int {
    guard !rows.isEmpty else { return 0 }
    let version = try await database.write { try $0.placeKinds.startNewVersion(of: kind) }
    let matches = try await database.read(.bulk) { transaction -> [Place.ID?] in
      guard let index = try indexes.current(of: kind, in: transaction).first else { return [] }
      return PlaceMatcher.matches(for: rows.map(\.place), in: index)
    }
    // A task of its own goes on if the client hangs up.
    let outcome = await Task { try await write(rows, over: matches, version: version) }.result
    if case .failure(let problem as Problem) = outcome, problem.code == Self.overtakenCode { throw problem }
    // The slices that were stored before a failure must reach the index too.
    try await database.write { transaction in
      try transaction.placeKinds.noteChange(of: kind)
      try transaction.audit.record("place.import", subject: kind, detail: ["places": rows.count], by: principal)
    }
    try outcome.get()
    _ = try await database.read(.bulk) { try indexes.current(of: kind, in: $0) }
    return matches.count { $0 != nil }
  }

  private func write(_ rows: [PlaceFile.Row], over matches: [Place.ID?], version: String) async throws {
    for slice in Array(zip(rows, matches)).chunks(of: Self.placesInSlice) {
      try await database.write(.bulk) { transaction in
        // Two imports at once would each find a place missing.
        guard try transaction.placeKinds.lockVersion(of: kind) == version else {
          throw Problem.conflict(
            "Places of this kind were changed meanwhile. Import the file again.", code: Self.overtakenCode)
        }
        let places = transaction.places
        for (row, match) in slice {
          if let match {
            try places.replace(match, with: places.lock(match, applying: row.fields).place)
          } else {
            try places.add(row.place)
          }
        }
      }
    }
  }
}
