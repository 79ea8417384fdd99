import API
import Alerts
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// The routes of the servers that people move from.
extension Node {
  var migrantRoutes: [Route] {
    [
      Route("POST", "/api/push", .role(.publisher), isPublishing: true, handler: gorush),
      Route("POST", "/legacy/saveID", .newcomer) { [self] call in
        do {
          let fields: JSON = ["app": call.installation.apps.first, "token": try await call.form().required("uid").json]
          let wanted = try Registration(Field(fields), in: call.installation, assuming: .apns)
          guard configuration.isRegistrationOpen else { throw Problem.forbidden("Open registration is off.") }
          try call.throttle.take(.registration, from: call.address)
          try await call.keeper.write { [limit = configuration.maxOpenDevices] in
            try $0.register(wanted, holder: nil, tie: nil, strangerLimit: limit)
          }
          return Response(json: ["result": "ok"])
        } catch let problem as Problem { return Response(problem.status, json: ["result": "Error"]) }
      },
      Route("GET", "/legacy/printXML", .anyone) { call in
        let warnings = try await call.keeper.read { books in
          try books.feed().filter { $0.revision.audience.apps?.contains(books.installation.apps[0]) ?? true }.map {
            alert in
            let text = alert.revision.content.text(for: nil)
            let date = "\(alert.startsAt)".prefix(19).replacing("T", with: " ")
            let words = Markup.escaped((text.title.map { $0 + ": " } ?? "") + text.body)
            return "<warning><date>\(date)</date><text>\(words)</text><id>\(alert.id)</id></warning>"
          }
        }
        return Response(
          headers: ["content-type": "application/xml; charset=utf-8"],
          body: #"<?xml version="1.0" encoding="UTF-8"?><rss><list>\#(warnings.joined())</list></rss>"#.bytes)
      },
    ]
  }

  @Sendable private func gorush(_ call: Call) async throws -> Response {
    do {
      try call.takeTurn()
      let request = try await GorushRequest(call.body(), in: call.installation, now: call.now)
      if request.items.contains(where: { isOverloaded(for: $0.draft.audience) }) {
        throw Problem(status: 429, code: "overloaded", "max capacity reached", retryAfter: 5)
      }
      try await call.keeper.write { books in
        for item in request.items where !item.devices.isEmpty {
          var draft = item.draft
          draft.audience = Audience(devices: try item.devices.map(books.importDevice))
          try books.publish(draft, by: call.actor)
        }
      }
      return Response(json: ["counts": request.count, "logs": request.failures, "success": "ok"])
    } catch let problem as Problem {
      var response = Response(problem.status, json: ["code": problem.status, "message": problem.detail])
      if let wait = Response(problem).headers["retry-after"] { response.headers.add("retry-after", wait) }
      return response
    }
  }
}
