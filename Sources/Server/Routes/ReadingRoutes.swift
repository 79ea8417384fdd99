import API
import Alerts
import TocsinFormats
import TocsinNetworking
import TocsinSupport

extension Node {
  var readingRoutes: [Route] {
    [
      Route("GET", "/v1/alerts", .role(.publisher)) { call in
        let page = try call.page("held", "search")
        let search = try page.query["search"]?.string(limit: 200, mayBeEmpty: true) ?? ""
        let onlyHeld = try page.query["held"]?.bool() ?? false
        let list = try await call.keeper.read { books in
          let alerts = try books.alerts(before: page.before, limit: page.limit + 1, onlyHeld: onlyHeld, search: search)
          return page.answer(alerts, position: \.id, view: books.view)
        }
        return Response(json: list)
      },
      Route("GET", "/v1/alerts/{id}", .role(.publisher)) { call in
        let view = try await call.keeper.read { books in
          let alert = try books.published(call.id(.alert))
          var view = books.view(of: alert)
          view["channels"] = ["email": try books.counts(of: alert, by: .email)]
          return view
        }
        return Response(json: view)
      },
      Route("GET", "/v1/alerts/{id}/deliveries", .role(.publisher), handler: Self.deliveries),
      Route("GET", "/v1/feed", .anyone) { call in
        let query = try call.request.query()
        let language = try call.language(in: query)
        let limit = min(10, try query["limit"]?.int(1...1000) ?? 10)
        let items = try await call.keeper.read { books in
          try books.feed(limit: limit).map { books.notice(of: $0, in: language) }
        }
        return Response(json: ["items": items, "next": JSON.null]).forAnyOrigin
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
    if try await call.keeper.read(.normal, { try $0.isLocated(call.id(.alert)) }) {
      guard call.caller.has(.admin) else {
        throw Problem.forbidden("The recipients of an area alert tell who was there. This needs the role admin.")
      }
      try await call.keeper.write {
        try $0.audit("alert.read_recipients", subject: call.parameters["id"], by: call.actor)
      }
    }
    let (entries, next) = try await call.keeper.read { books -> ([RosterEntry], Int64?) in
      let revision = try books.published(call.id(.alert)).revision.id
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
