import API
import Alerts
import People
import TocsinCryptography
import TocsinDatabase
import TocsinFormats
import TocsinNetworking
import TocsinSupport

package enum GuideRoutes {
  private static let fileLimit = 16 << 20

  package static var all: [Route] {
    [
      Route("GET", "/v1/guides", .anyone) { call in
        let language = try call.language(in: call.query("language"))
        let topics = try await call.keeper.read { books in
          try books.db.all("SELECT DISTINCT subject FROM guides WHERE place_id IS NULL ORDER BY subject LIMIT 1000") {
            $0.text(0)
          }
          .map {
            ["subject": $0, "title": try books.guide(of: $0, language: language, level: .adult)?["title"]] as JSON
          }
        }
        return Response(items: topics).forAnyOrigin
      },
      Route("GET", "/v1/guides/{subject}", .anyone) { call in
        let query = try call.query("language", "level")
        let (language, level) = try (call.language(in: query), query["level"]?.choice() ?? Level.adult)
        guard
          let guide = try await call.keeper.read(
            .normal, { try $0.guide(of: call.subject(), language: language, level: level) })
        else {
          throw Problem.notFound("guide")
        }
        return Response(json: guide).forAnyOrigin
      },
      Route("PUT", "/v1/guides/{subject}/{language}/{level}", .role(.publisher)) { call in
        let (guide, (subject, language, level)) = try await (Guide(call.body(), ids: call.ids), call.edition())
        try await call.keeper.write { books in
          try books.save(guide, of: subject, language: language, level: level)
          try books.audit("guide.save", subject: subject, by: call.actor)
        }
        return .noContent
      },
      Route("DELETE", "/v1/guides/{subject}/{language}/{level}", .role(.publisher)) { call in
        let (subject, language, level) = try call.edition()
        try await call.keeper.write { books in
          guard try books.deleteGuide(of: subject, language: language, level: level) else {
            throw Problem.notFound("guide")
          }
          try books.audit("guide.delete", subject: subject, by: call.actor)
        }
        return .noContent
      },
      Route("POST", "/v1/guide-media", .role(.publisher)) { call in
        let bytes = try await call.request.body.collect(limit: fileLimit)
        guard let type = MediaType.of(bytes) ?? MediaType.ofRecording(bytes) else {
          throw Problem.invalid("The body must be a photo, a GIF, audio or video.")
        }
        let id = try await call.keeper.write(.bulk) {
          try $0.db.insert("INSERT INTO guide_files (type, added_at, content) VALUES (\(type), \($0.now), \(bytes))")
        }
        return Response(201, json: ["id": call.ids.text(.file, id), "type": type])
      },
      Route("GET", "/v1/guide-media/{id}", .anyone) { call in
        try call.media(
          await call.keeper.read(.bulk) {
            try $0.db.first("SELECT content FROM guide_files WHERE id = \(call.id(.file))") { $0.bytes(0) }
          })
      },
      Route("PUT", "/v1/devices/{id}/guide", .thatDevice(orAdmin: false)) { call in
        let level = try await call.body(mayBeEmpty: true).only(["level"])["level"]?.choice() ?? Level.adult
        try await call.keeper.write {
          try $0.db.run(
            "INSERT INTO visitors VALUES (\(call.id(.device)), \(level)) ON CONFLICT (device_id) DO UPDATE SET level = excluded.level"
          )
        }
        return .noContent
      },
      Route("DELETE", "/v1/devices/{id}/guide", .thatDevice(orAdmin: false)) { call in
        try await call.keeper.write { try $0.db.run("DELETE FROM visitors WHERE device_id = \(call.id(.device))") }
        return .noContent
      },
      Route("GET", "/v1/places/bundle", .anyone, handler: bundle),
    ]
  }

  /// The tag is taken first, so a change while the bundle streams makes the next request fetch it again.
  @Sendable private static func bundle(_ call: Call) async throws -> Response {
    let hasMedia = try call.query("media")["media"]?.bool() ?? true
    let state = try await call.keeper.read { books in
      try books.db.all("SELECT version FROM place_kinds ORDER BY kind") { $0.text(0) }
        + books.db.all("SELECT COUNT(*), MAX(id) FROM guides") { "\($0.int(0)) \($0.int(1)) \(hasMedia)" }
    }
    let tag = "\"\(sha256(state.joined().bytes).prefix(12).hex)\""
    let headers: Headers = ["content-type": "application/json", "etag": tag, "cache-control": "no-cache"]
    if call.request.headers["if-none-match"]?.contains(tag) == true { return Response(304, headers: headers) }
    let parts: [(opening: String, rows: @Sendable (Books, _ after: Int64) throws -> [(id: Int64, view: JSON)])] = [
      (#"{"places":["#, { try $0.places(where: "id > \($1) ORDER BY id LIMIT 500") }),
      (#"],"guides":["#, { try $0.guides(where: "id > \($1) ORDER BY id LIMIT 100") }),
      (#"],"media":["#, { hasMedia ? try $0.usedFile(after: $1) : [] }),
    ]
    return Response(headers: headers) { write in
      for (opening, rows) in parts {
        try await write(opening.bytes)
        var after = Int64(0)
        while case let page = try await call.keeper.read(.bulk, { [after] in try rows($0, after) }),
          let last = page.last
        {
          try await write((after == 0 ? [] : [44]) + page.map(\.view.bytes).joined(separator: [44]))
          after = last.id
        }
      }
      try await write("]}".bytes)
    }.forAnyOrigin
  }
}

extension Books {
  fileprivate func usedFile(after: Int64) throws -> [(id: Int64, view: JSON)] {
    try db.all(
      "SELECT id, type, content FROM guide_files WHERE id = (SELECT MIN(file_id) FROM guide_uses WHERE file_id > \(after))"
    ) {
      ($0.int64(0), ["id": ids.text(.file, $0.int64(0)), "type": $0.text(1), "content": $0.bytes(2).base64])
    }
  }
}

extension Call {
  private var path: Field { Field(parameters.json, isTextual: true) }

  fileprivate func subject() throws -> String {
    let subject = try path.required("subject").string(limit: 60).lowercased()
    guard subject.utf8.allSatisfy({ $0.isLetter || $0.isDigit || "-_".utf8.contains($0) }) else {
      throw Problem.invalid(
        "`subject` must be a place's id, or a topic of letters, digits and hyphens, such as first-aid.")
    }
    return subject
  }

  fileprivate func edition() throws -> (subject: String, language: String, level: Level) {
    try (subject(), Language.tag(path.required("language")), path.required("level").choice())
  }
}
