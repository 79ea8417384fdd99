import API
import People
import TocsinFormats
import TocsinNetworking

extension Node {
  var keyRoutes: [Route] {
    [
      Route("POST", "/v1/keys", .role(.admin)) { call in
        let body = try await call.body().only(["name", "roles", "max_priority"])
        let (name, grant) = try (body.required("name").string(limit: 200), Grant(body))
        try call.actor.checkMayUse(grant.maxPriority)
        let made = try await call.keeper.write { try $0.createKey(named: name, grant: grant, by: call.actor) }
        var view = made.key.view
        view["key"] = made.secret.json
        return Response(201, json: view)
      },
      Route("GET", "/v1/keys", .role(.admin)) { call in
        let page = try call.page()
        let keys = try await call.keeper.read { try $0.keys(after: page.after, limit: page.limit + 1) }
        return Response(json: page.answer(keys, position: \.row, view: \.view))
      },
      Route("DELETE", "/v1/keys/{id}", .role(.admin)) { call in
        try await call.keeper.write(.urgent) { try $0.revokeKey(call.id(.key), by: call.actor) }
        return .noContent
      },
      Route("GET", "/v1/audit", .role(.admin)) { call in
        let page = try call.page("subject")
        let subject = try page.query["subject"]?.string(limit: 200)
        let entries = try await call.keeper.read {
          try $0.auditLog(before: page.before, subject: subject, limit: page.limit + 1)
        }
        return Response(json: page.answer(entries, position: \.id, view: \.view))
      },
    ]
  }
}
