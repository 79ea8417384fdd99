import API
import Alerts
import People
import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinNetworking
import TocsinSupport

package enum CheckInRoutes {
  package static var all: [Route] { checkIns + help }

  private static var checkIns: [Route] {
    [
      Route("POST", "/v1/alerts/{id}/check-ins", .recipient, isCallForHelp: true) { call in
        let body = try await call.body().only(Sender.fields + ["status", "listed"])
        let (status, isListed) = try (body.required("status").choice(Safety.self), body["listed"]?.bool() ?? false)
        let sender = try call.sender(body)
        let (isNew, help) = try await call.keeper.write(status == .help ? .urgent : .normal) {
          try $0.checkIn(status, from: sender, to: call.id(.alert), isListed: isListed)
        }
        var answer = help.map(call.answer) ?? [:]
        answer["status"] = status.rawValue.json
        return Response(isNew ? 201 : 200, json: answer)
      },
      Route("GET", "/v1/alerts/{id}/check-ins", .staff, handler: roll),
      Route("GET", "/v1/alerts/{id}/check-ins/export", .role(.responder)) { call in
        let alert = try call.id(.alert)
        _ = try await call.keeper.read { try $0.author(ofRollCall: alert) }
        return try call.export("check-ins", columns: ["name", "status", "time"]) {
          try $0.answers(where: "alert_id = \(alert) AND id > \($1) ORDER BY id LIMIT 1000", withPositions: true)
        }
      },
      Route("GET", "/v1/alerts/{id}/safe", .recipient) { call in
        let page = try call.page("search")
        let search = try page.query["search"]?.string(limit: 200, mayBeEmpty: true) ?? ""
        let found = try await call.keeper.read { books in
          try books.checkAsked(device: call.caller.device?.id, person: call.caller.person, by: call.id(.alert))
          return try books.answers(
            where: """
              alert_id = \(call.id(.alert)) AND id > \(page.after) AND status = 'safe' AND is_listed = 1
              AND {find}(folded, \(search.folded)) > 0 ORDER BY id LIMIT \(page.limit + 1)
              """, withPositions: false)
        }
        return Response(
          json: page.answer(found, position: \.id) { ["name": $0.view["name"], "time": $0.view["time"]] })
      },
      Route("GET", "/v1/roll-calls", .staff) { call in
        let (page, own) = (try call.page(), call.caller.has(.responder) ? "" : "AND author = \(call.actor.id)" as SQL)
        return Response(
          json: try await call.keeper.read { books in
            let alerts = try books.db.numbers(
              "SELECT alert_id FROM roll_calls WHERE alert_id < \(page.before) \(own) ORDER BY alert_id DESC LIMIT \(page.limit + 1)"
            )
            return try page.answer(alerts, position: { $0 }) { books.notice(of: try books.alert($0), in: nil) }
          })
      },
      Route("GET", "/v1/check-ins/{id}/photo", .role(.responder)) { call in
        try call.media(await call.keeper.read { try $0.photo(in: "check_ins", call.id(.checkIn)) })
      },
    ]
  }

  @Sendable private static func roll(_ call: Call) async throws -> Response {
    let wantsSilent = try call.request.query()["status"]?.json.string == "silent"
    let page = try call.page(["status"], of: wantsSilent ? "silent" : "")
    let alert = try call.id(.alert)
    let status = wantsSilent ? nil : try page.query["status"]?.choice(Safety.self)
    return Response(
      json: try await call.keeper.read(.bulk) { books in
        guard try books.author(ofRollCall: alert) == call.actor.id || call.caller.has(.responder) else {
          throw Problem.forbidden("This needs the role responder, or to have sent the alert.")
        }
        let (counts, silent) = try books.roll(of: alert)
        let filter: SQL = status.map { "AND status = \($0)" } ?? ""
        let found: [Listed] =
          wantsSilent
          ? try silent.filter { $0 > page.after }.prefix(page.limit + 1).map {
            ($0, ["status": "silent", "name": try books.person($0).name])
          }
          : try books.answers(
            where: "alert_id = \(alert) AND id > \(page.after) \(filter) ORDER BY id LIMIT \(page.limit + 1)",
            withPositions: call.caller.has(.responder))
        var answer = page.answer(found, position: \.id, view: \.view)
        answer["counts"] = counts
        return answer
      })
  }

  private static var help: [Route] {
    [
      Route("POST", "/v1/help-requests", .recipient, isCallForHelp: true) { call in
        let body = try await call.body(mayBeEmpty: true).only(Sender.fields + ["text"])
        let (sender, text) = try (call.sender(body), body["text"]?.string(limit: 2000, mayBeEmpty: true).nonEmpty)
        let receipt = try await call.keeper.write(.urgent) {
          try $0.askForHelp($0.completed(sender), text: text, alert: nil)
        }
        var answer = call.answer(to: receipt)
        answer["id"] = call.ids.text(.help, receipt.id).json
        return Response(receipt.isNew ? 201 : 200, json: answer)
      },
      Route("GET", "/v1/help-requests", .role(.responder)) { call in
        let page = try call.page("state")
        let filter: SQL =
          try page.query["state"].map { "state = \(try $0.choice(HelpState.self))" } ?? "state <> 'closed'"
        let found = try await call.keeper.read {
          try $0.helpRequests(
            where: "\(filter) AND id > \(page.after) ORDER BY id LIMIT \(page.limit + 1)",
            language: call.language(in: Field([:])))
        }
        return Response(json: page.answer(found, position: \.id, view: \.view))
      },
      Route("GET", "/v1/help-requests/export", .role(.responder)) { call in
        try call.export(
          "help-requests", columns: ["id", "state", "name", "text", "time", "taken_by", "notes", "alert"]
        ) {
          try $0.helpRequests(where: "id > \($1) ORDER BY id LIMIT 200")
        }
      },
      Route("PATCH", "/v1/help-requests/{id}", .role(.responder)) { call in
        let body = try await call.body().only(["state", "note"])
        let (state, note) = try (body["state"]?.choice(HelpState.self), body["note"]?.string(limit: 2000))
        return Response(
          json: try await call.keeper.write(.urgent) { books in
            try books.handle(call.id(.help), state: state, note: note, by: call.actor)
            return try books.helpRequests(where: "id = \(call.id(.help))").first?.view ?? .null
          })
      },
      Route("GET", "/v1/help-requests/{id}/photo", .role(.responder)) { call in
        try call.media(await call.keeper.read { try $0.photo(in: "help_requests", call.id(.help)) })
      },
    ]
  }
}

extension Call {
  fileprivate func sender(_ body: Field) throws -> Sender {
    let fix = try body["location"].map { try Fix($0, now: now) }.flatMap { $0.isNoise ? nil : $0 }
    return try Sender(
      device: caller.device?.id, person: caller.person,
      name: body["name"]?.string(limit: 200, mayBeEmpty: true).trimmed.nonEmpty,
      photo: body["photo"].read(Profile.photo), position: fix?.position, fix: fix)
  }

  fileprivate func answer(to receipt: HelpReceipt) -> JSON {
    let news: HelpNews = receipt.taker != nil ? .taken : receipt.called > 0 ? .open : .nobody
    return helpAnswer(called: receipt.called, phrase: "help.\(news).body", ["name": receipt.taker ?? ""])
  }
}
