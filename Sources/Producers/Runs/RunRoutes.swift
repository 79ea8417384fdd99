import API
import Alerts
import People
import TocsinDatabase
import TocsinFormats
import TocsinNetworking
import TocsinSupport

package enum RunRoutes {
  package static var all: [Route] { runs + profile }

  private static var runs: [Route] {
    [
      Route("POST", "/v1/runs", .person) { call in
        let (me, name) = try (call.signIn().person.id, call.query("name")["name"]?.string(limit: 200))
        let file = try await call.file(limit: GPX.sizeLimit, read: GPX.init)
        let view = try await call.keeper.write(.bulk) { books in
          var run = Run(
            person: me, state: .finished, name: name ?? file.name, description: file.description,
            startedAt: file.points.lazy.compactMap(\.time).first, meter: file.meter)
          try books.add(&run, points: file.points)
          try books.celebrate(run)
          return books.view(of: run)
        }
        return Response(201, json: view)
      },
      Route("POST", "/v1/runs/live", .person, handler: start),
      Route("GET", "/v1/runs", .person) { call in
        let (page, me) = try (call.page("open"), call.signIn().person.id)
        let open: SQL = try page.query["open"]?.bool() == true ? "AND state <> 'finished'" : ""
        return Response(
          json: try await call.keeper.read { books in
            page.answer(
              try books.runs(
                where: "person_id = \(me) \(open) AND id < \(page.before) ORDER BY id DESC LIMIT \(page.limit + 1)"),
              position: \.id, view: books.view)
          })
      },
      Route("GET", "/v1/runs/totals", .person) { call in
        Response(json: try await call.keeper.read { try $0.totals(of: call.signIn().person.id) })
      },
      Route("GET", "/v1/runs/{id}", .person) { call in
        Response(
          json: try await call.keeper.read(.bulk) { books in
            let run = try books.run(call.id(.run), of: call.signIn().person.id)
            var view = books.view(of: run)
            view["track"] = try books.track(of: run)
            return view
          })
      },
      Route("GET", "/v1/runs/{id}/gpx", .person) { call in
        let document = try await call.keeper.read(.bulk) { books in
          let run = try books.run(call.id(.run), of: call.signIn().person.id)
          return GPX.document(name: run.name, description: run.description, try books.points(of: run))
        }
        return Response(
          headers: ["content-type": "application/gpx+xml", "content-disposition": "attachment; filename=\"run.gpx\""],
          body: document)
      },
      Route("PATCH", "/v1/runs/{id}", .person) { call in
        let body = try await call.body().only(["name", "description", "state"])
        return Response(
          json: try await call.keeper.write { books in
            var run = try books.run(call.id(.run), of: call.signIn().person.id, locking: true)
            try run.describe(by: body)
            try books.save(run)
            if let state = try body["state"]?.choice(Run.State.self) { try books.change(&run, to: state) }
            return books.view(of: run)
          })
      },
      Route("DELETE", "/v1/runs/{id}", .person) { call in
        try await call.keeper.write {
          try $0.db.run("DELETE FROM runs WHERE id = \($0.run(call.id(.run), of: call.signIn().person.id).id)")
        }
        return .noContent
      },
    ]
  }

  @Sendable private static func start(_ call: Call) async throws -> Response {
    let body = try await call.body(mayBeEmpty: true).only([
      "name", "description", "device", "contact", "back_within", "still_after",
    ])
    let (me, backWithin) = try (call.signIn().person.id, body["back_within"]?.int(60...Books.longestRun))
    if backWithin != nil || body["still_after"] != nil { _ = try body.required("contact") }
    let known = try body["contact"].flatMap { call.ids.row(.person, try $0.string(limit: 320)) }
    if body["contact"] != nil, known == nil { try call.throttle.take(.lookup, for: "\(me)", from: call.address) }
    let view = try await call.keeper.write { books in
      var run = Run(person: me, state: .recording)
      try run.describe(by: body)
      run.watch.patience = Double(try body["still_after"]?.int(60...3600) ?? 300)
      run.watch.contact = try body["contact"].map { field in
        let contact = try (known.map(books.person) ?? books.person(named: field)).id
        guard try !books.hasBlocked(contact, me) else {
          throw field.refusal("is nobody who can be reached here.", code: "unknown_person")
        }
        return contact
      }
      let own = try books.devices(of: me).map(\.id)
      guard !own.isEmpty else {
        throw Problem.conflict(
          "A run is recorded from the fixes of your devices, and you have none.", code: "no_device")
      }
      run.watch.device = try body["device"].map { field in
        guard let id = call.ids.row(.device, try field.string(limit: 100)), own.contains(id) else {
          throw field.refusal("is not one of your devices.")
        }
        return id
      }
      try books.start(&run, backWithin: backWithin)
      return books.view(of: run)
    }
    return Response(201, json: view)
  }

  private static var profile: [Route] {
    [
      Route("GET", "/v1/runner", .person) { call in
        Response(json: try await call.keeper.read { try $0.runner(call.signIn().person.id) })
      },
      Route("PUT", "/v1/runner", .person) { call in
        let body = try await call.body().only(["weight", "sex"])
        let (me, weight, sex) = try (
          call.signIn().person.id, body["weight"]?.double(10...400), body["sex"]?.choice(Run.Sex.self)
        )
        try await call.keeper.write {
          try $0.db.run(
            "INSERT INTO runners VALUES (\(me), \(weight), \(sex)) ON CONFLICT (person_id) DO UPDATE SET weight = excluded.weight, sex = excluded.sex"
          )
        }
        return .noContent
      },
    ]
  }
}

extension Run {
  fileprivate mutating func describe(by fields: Field) throws {
    if fields.json["name"] != nil { name = try fields["name"]?.string(limit: 200, mayBeEmpty: true).nonEmpty }
    if fields.json["description"] != nil {
      description = try fields["description"]?.string(limit: 4000, mayBeEmpty: true).nonEmpty
    }
  }
}
