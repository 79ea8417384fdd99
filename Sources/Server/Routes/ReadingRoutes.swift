import API
import Alerts
import Formats
import Networking
import Support

extension Node {
  var readingRoutes: [Route] {
    [
      Route("GET", "/v1/alerts", .role(.publisher)) { call in
        let page = try call.page()
        let list = try await call.keeper.read { books in
          page.answer(try books.alerts(before: page.before, limit: page.limit + 1), position: \.id, view: books.view)
        }
        return Response(json: list)
      },
      Route("GET", "/v1/alerts/{id}", .role(.publisher)) { call in
        Response(json: try await call.keeper.read { try $0.view(of: $0.alert(call.id(.alert))) })
      },
      Route("GET", "/v1/alerts/{id}/deliveries", .role(.publisher), handler: Self.deliveries),
      Route("GET", "/v1/feed", .anyone) { call in
        let query = try call.request.query()
        let accepted = call.request.headers["accept-language"].flatMap {
          Language.tag(String($0.prefix { $0 != "," && $0 != ";" }))
        }
        let language = try query["language"].read(Language.tag) ?? accepted
        let limit = min(10, try query["limit"]?.int(1...1000) ?? 10)
        let items = try await call.keeper.read { books in
          try books.feed(limit: limit).map { books.notice(of: $0, in: language) }
        }
        var response = Response(json: ["items": items, "next": JSON.null])
        response.headers.add("access-control-allow-origin", "*")
        return response
      },
    ]
  }

  @Sendable private static func deliveries(_ call: Call) async throws -> Response {
    let page = try call.page("device", "outcome")
    let outcome = try page.query["outcome"].read { field throws(Problem) in
      guard let outcome = Outcome.allCases.first(where: { $0.name == field.json.string }) else {
        throw field.refusal("must be one of \(Outcome.allCases.map(\.name).joined(separator: ", ")).")
      }
      return outcome
    }
    let device = try page.query["device"].read { field throws(Problem) in
      guard let id = call.ids.row(.device, field.json.string ?? "") else {
        throw field.refusal("is not the id of a device.")
      }
      return id
    }
    let (entries, next) = try await call.keeper.read { books -> ([RosterEntry], Int64?) in
      let revision = try books.alert(call.id(.alert)).revision.id
      guard let device else {
        return try books.deliveries(of: revision, with: outcome, after: page.after, limit: page.limit)
      }
      return (
        try books.entries(of: revision, in: device...device).filter { outcome == nil || $0.outcome == outcome }, nil
      )
    }
    let items = entries.map {
      ["device": call.ids.text(.device, $0.device), "outcome": $0.outcome.name, "reason": $0.reason] as JSON
    }
    return Response(json: page.answer(items, next: next))
  }
}
