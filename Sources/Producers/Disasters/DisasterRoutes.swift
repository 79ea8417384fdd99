import API
import Alerts
import TocsinFormats
import TocsinGeo
import TocsinNetworking
import TocsinOutbound
import TocsinSupport

/// Official sources in, and public alerts out again.
package struct DisasterRoutes: Sendable {
  let feeds: [Feed]
  let browser: GuardedFetcher
  let sizeLimit: Int

  package init(feeds: [Feed], browser: GuardedFetcher, sizeLimit: Int) {
    (self.feeds, self.browser, self.sizeLimit) = (feeds, browser, sizeLimit)
  }

  package var all: [Route] { incoming + zoneRoutes + outgoing }

  private var incoming: [Route] {
    [
      Route("POST", "/v1/ingest", .role(.publisher), isPublishing: true, handler: ingest),
      Route("GET", "/v1/events", .role(.publisher)) { call in
        let page = try call.page("state")
        let state = try page.query["state"]?.choice(EventState.self).rawValue
        let events = try await call.keeper.read { try $0.events(in: state, before: page.before, limit: page.limit + 1) }
        return Response(json: page.answer(events, position: \.id, view: \.view))
      },
      Route("PUT", "/v1/events/{id}/area", .role(.publisher)) { call in
        let area = try await Area(call.body(limit: sizeLimit))
        try await call.keeper.write(.urgent) { try $0.place(event: call.id(.event), in: area, by: call.actor) }
        return .noContent
      },
    ]
  }

  private enum EventState: String, CaseIterable { case alerted, unplaced, ignored }

  @Sendable private func ingest(_ call: Call) async throws -> Response {
    try call.takeTurn(isUrgent: true)
    let query = try call.query("dry_run", "at", "feed")
    var intake = Intake(keeper: call.keeper, actor: call.actor, browser: browser)
    if try query["dry_run"]?.bool() == true {
      // A plus that was not escaped arrives as a space.
      let time = query["at"].map {
        Field(($0.json.string ?? "").replacing(/\ (?=\d\d:\d\d$)/, with: "+").json, at: "at")
      }
      intake.judgedAt = try time?.instant() ?? call.now
    } else if let time = query["at"] {
      throw time.refusal("needs `dry_run=true`.")
    }
    if let name = query["feed"] {
      guard let feed = feeds.first(where: { $0.name == name.json.string }) else { throw name.refusal("names no feed.") }
      intake.rules = feed.rules
    }
    let findings = try await intake.take(call.request.body.collect(limit: sizeLimit)).findings
    var items: [JSON] = []
    for finding in findings {
      let recipients =
        finding.audiences == nil && finding.alert == nil
        ? 0 : try await call.keeper.read(.bulk) { try $0.recipients(of: finding) }
      items.append([
        "identifier": finding.identifier, "action": finding.action, "reason": finding.reason,
        "priority": finding.priority,
        "languages": finding.languages, "recipients": recipients,
        "alert": finding.alert.map { call.ids.text(.alert, $0) },
      ])
    }
    return Response(json: ["items": items])
  }

  private var outgoing: [Route] {
    [
      Route("GET", "/v1/disasters", .anyone) { call in
        let page = try call.page("lat", "lon", "radius", "language")
        let (query, language) = (page.query, try call.language(in: page.query))
        let isLocal = ["lat", "lon", "radius"].contains { query[$0] != nil }
        let circle =
          isLocal ? Circle(try Coordinate(query), radius: try query["radius"]?.double(0...500_000) ?? 50_000) : nil
        let items = try await call.keeper.read { books in
          try books.liveAreaAlerts(near: circle).dropFirst(Int(page.after)).prefix(page.limit + 1).map { alert in
            var notice = books.notice(of: alert, in: language)
            notice["area"] = alert.revision.audience.shapes.first?.summary
            return notice
          }
        }
        return Response(json: page.answer(counted: items)).forAnyOrigin
      },
      Route("GET", "/v1/alerts/{id}/area", .anyone) { call in
        let area = try await call.keeper.read { books in
          let alert = try books.published(call.id(.alert))
          guard alert.isShown(at: books.now) || call.caller.has(.publisher) else { throw Problem.notFound("alert") }
          return Area(uniting: try alert.revision.audience.shapes.prefix(1).map(books.area))
        }
        return Response(json: area.geoJSON).forAnyOrigin
      },
      Route("GET", "/v1/news", .anyone) { call in
        let page = try call.page()
        let items = try await call.keeper.read {
          try $0.news(from: feeds.map(\.name), offset: page.after, limit: page.limit + 1)
        }
        return Response(json: page.answer(counted: items)).forAnyOrigin
      },
      Route("GET", "/cap", .anyone) { call in
        try await Self.xml("atom", for: call) { try $0.index() }
      },
      Route("GET", "/cap/{id}", .anyone) { call in
        try await Self.xml("cap", for: call) { writer in
          let alert = try writer.books.alert(call.id(.alert))
          guard alert.isShown(at: writer.books.now) else { throw Problem.notFound("alert") }
          return try writer.message(alert)
        }
      },
    ]
  }

  private static func xml(_ type: String, for call: Call, _ write: @escaping @Sendable (CAPWriter) throws -> Element)
    async throws -> Response
  {
    let body = try await call.keeper.read { try write(CAPWriter(books: $0, base: call.venue.url)).document }
    return call.cacheable(body, type: "application/\(type)+xml; charset=utf-8").forAnyOrigin
  }
}

extension Books {
  /// The devices that match now, or for a cancel those that the alert had reached.
  fileprivate func recipients(of finding: Finding) throws -> Int {
    if let (audience, others) = finding.audiences { return try reach(of: audience, and: others) }
    guard finding.action == .cancel, let id = finding.alert else { return 0 }
    return Int(try db.number("SELECT MAX(accepted) FROM revisions WHERE alert_id = \(id)") ?? 0)
  }
}
