import API
import Alerts
import TocsinDatabase
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// What staff look up, beyond one alert.
extension Node {
  private static let exported = [
    "id", "send_at", "priority", "state", "drill", "author", "title", "body", "targeted", "accepted", "failed",
    "expired", "cancelled", "acknowledged",
  ]

  var consoleRoutes: [Route] {
    [
      Route("GET", "/v1/templates", .role(.publisher)) { call in
        Response(items: try await call.keeper.read { try $0.templates() })
      },
      Route("POST", "/v1/templates", .role(.publisher)) { call in
        let body = try await call.body().only(["name", "alert"])
        let (name, alert) = try (body.required("name").string(limit: 100).trimmed, body.required("alert"))
        var trial = alert.json
        if alert["audience"] == nil, trial.members != nil { trial["audience"] = ["everyone": true] }
        _ = try Draft(Field(trial, at: "alert"), in: call.installation, now: call.now)
        return Response(201, json: try await call.keeper.write { try $0.saveTemplate(named: name, alert: alert.json) })
      },
      Route("DELETE", "/v1/templates/{id}", .role(.publisher)) { call in
        try await call.keeper.write { try $0.removeTemplate(call.id(.template)) }
        return .noContent
      },
      Route("GET", "/v1/alerts/export", .role(.publisher), handler: Self.exportAlerts),
      Route("GET", "/v1/alerts/{id}/reasons", .role(.publisher)) { call in
        Response(
          items: try await call.keeper.read(.bulk) { try $0.reasons(of: $0.published(call.id(.alert)).revision.id) })
      },
      Route("GET", "/v1/alerts/{id}/reach", .role(.publisher)) { call in
        Response(
          json: try await call.keeper.read(.bulk) { books in
            let revision = try books.published(call.id(.alert)).revision
            return ["recipients": try books.reach(of: revision.audience, and: revision.escalation)]
          })
      },
      Route("GET", "/v1/devices", .role(.admin)) { call in
        let page = try call.page("search")
        let search = try page.query["search"]?.string(limit: 4096, mayBeEmpty: true).trimmed ?? ""
        return Response(
          json: try await call.keeper.read { books in
            try page.answer(
              books.devices(matching: search, before: page.before, limit: page.limit + 1), position: \.id,
              view: books.view)
          })
      },
      Route("GET", "/v1/devices/{id}/deliveries", .role(.admin)) { call in
        let page = try call.page()
        return Response(
          json: try await call.keeper.read { books in
            let (items, next) = try books.outcomes(of: books.device(for: call), before: page.before, limit: page.limit)
            return page.answer(items, next: next)
          })
      },
    ]
  }

  @Sendable private static func exportAlerts(_ call: Call) async throws -> Response {
    let headers: Headers = [
      "content-type": "text/csv; charset=utf-8", "content-disposition": "attachment; filename=\"alerts.csv\"",
    ]
    return Response(headers: headers) { write in
      // Without the byte order mark, spreadsheets garble accents.
      try await write("\u{FEFF}".bytes + CSVWriter.row(exported))
      var before = Int64.max
      while case let piece = try await call.keeper.read(
        .bulk, { [before] books in try books.alerts(before: before, limit: 200).map { ($0.id, books.view(of: $0)) } }),
        let last = piece.last
      {
        try await write(
          piece.flatMap { _, view in
            CSVWriter.row(
              exported.map { view[$0] ?? view["counts"]?[$0] ?? .null }.map {
                $0.string ?? ($0 == .null ? "" : $0.description)
              })
          })
        before = last.0
      }
    }
  }
}
