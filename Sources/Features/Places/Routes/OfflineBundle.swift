import TocsinCryptography
import TocsinFeatureKit
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// All places, guides and their files as one streamed answer, which an app keeps for use without a network.
struct OfflineBundle: Sendable {
  private struct FileAnswer: Encodable {
    let id: GuideFile.ID
    let type: String
    /// In base64.
    let content: String
  }

  private static let placesInPage = 500
  private static let guidesInPage = 100

  static let route = Route("GET", "/v1/places/bundle", .anyone) { request in
    let hasMedia = try request.query("media")["media"]?.bool() ?? true
    let bundle = OfflineBundle(database: request.database, hasMedia: hasMedia)
    // The tag is taken first, so a change while the bundle streams makes the next request fetch it again.
    let tag = try await bundle.entityTag()
    let headers: Headers = ["content-type": "application/json", "etag": tag, "cache-control": "no-cache"]
    if request.http.headers["if-none-match"]?.contains(tag) == true { return Response(304, headers: headers) }
    if hasMedia { try request.takeTurnForLargeFiles() }
    return Response(headers: headers) { try await bundle.stream(to: $0) }.forAnyOrigin
  }

  let database: AppDatabase
  let hasMedia: Bool

  private func entityTag() async throws -> String {
    let state = try await database.read { transaction in
      let places = try transaction.placeKinds.versions(of: nil).map(\.version).joined()
      return "\(places)\(try transaction.guides.version()) \(hasMedia)"
    }
    return "\"\(sha256(state.bytes).prefix(12).hex)\""
  }

  private func stream(to write: Response.Writer) async throws {
    try await write(#"{"places":["#.bytes)
    try await streamItems(to: write, id: \.place.id) { transaction, after in
      try transaction.places.list(after: after, limit: Self.placesInPage).map { PlaceAnswer(place: $0) }
    }
    try await write(#"],"guides":["#.bytes)
    try await streamItems(to: write, id: \.id) { transaction, after in
      try transaction.guides.list(after: after, limit: Self.guidesInPage)
    }
    try await write(#"],"media":["#.bytes)
    if hasMedia {
      try await streamItems(to: write, id: \.id) { transaction, after -> [FileAnswer] in
        guard let file = try transaction.guideFiles.nextInUse(after: after) else { return [] }
        return [FileAnswer(id: file.id, type: file.type, content: file.content.base64)]
      }
    }
    try await write("]}".bytes)
  }

  /// Writes the items of one array. Each page has its own transaction, so that a slow client holds none open.
  private func streamItems<Subject, Item: Encodable & Sendable>(
    to write: Response.Writer, id: (Item) -> RowID<Subject>,
    page: @escaping @Sendable (AppTransaction, _ after: RowID<Subject>) throws -> [Item]
  ) async throws {
    let comma = UInt8(ascii: ",")
    var after = RowID<Subject>.lowest
    while true {
      let items = try await database.read(.bulk) { [after] transaction in try page(transaction, after) }
      guard let last = items.last else { return }
      var bytes = Bytes()
      for item in items {
        if after != .lowest || !bytes.isEmpty { bytes.append(comma) }
        bytes += try JSONCoding.answer(item, ids: database.installation.ids)
      }
      try await write(bytes)
      after = id(last)
    }
  }
}
