import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

enum RunRoutes {
  static var all: [Route] {
    [
      Route("POST", "/v1/runs", .person, handler: upload),
      Route("POST", "/v1/runs/live", .person, handler: start),
      Route("GET", "/v1/runs", .person, handler: list),
      Route("GET", "/v1/runs/totals", .person, handler: totals),
      Route("GET", "/v1/runs/{id}", .person, handler: show),
      Route("GET", "/v1/runs/{id}/gpx", .person, handler: download),
      Route("PATCH", "/v1/runs/{id}", .person, handler: change),
      Route("DELETE", "/v1/runs/{id}", .person, handler: remove),
      Route("GET", "/v1/runner", .person, handler: showProfile),
      Route("PUT", "/v1/runner", .person, handler: setProfile),
    ]
  }

  private static func upload(_ request: RequestContext) async throws -> Response {
    let runner = try request.signIn().person.id
    let name = try request.query("name")["name"]?.string(limit: Run.nameLimit)
    let file = try await request.file(limit: GPX.sizeLimit, read: GPX.init)
    let uploaded = Run(
      person: runner, state: .finished, name: name ?? file.name, description: file.description,
      startedAt: file.points.lazy.compactMap(\.time).first, meter: file.meter)
    let run = try await request.database.write(.bulk) { transaction in
      let run = try transaction.runs.add(uploaded, points: file.points)
      try RunNotifier(transaction: transaction).announceResult(of: run)
      return run
    }
    return try request.answer(RunAnswer(run), status: 201)
  }

  private static func start(_ request: RequestContext) async throws -> Response {
    let runner = try request.signIn().person.id
    let wanted = try await LiveRunRequest(request.body(mayBeEmpty: true), ids: request.ids)
    if wanted.looksUpContact { try request.throttle.take(.personLookup, for: "\(runner)", from: request.address) }
    let answer = try await request.database.write { transaction in
      let run = try transaction.liveRuns.start(wanted.run(of: runner, in: transaction), backWithin: wanted.backWithin)
      return Merged(RunAnswer(run), try ContactAnswer(of: run, for: request, in: transaction))
    }
    return try request.answer(answer, status: 201)
  }

  private static func list(_ request: RequestContext) async throws -> Response {
    let page = try request.page(by: Run.ID.self, taking: ["open"])
    let runner = try request.signIn().person.id
    let onlyOpen = try page.query["open"]?.bool() ?? false
    let runs = try await request.database.read { transaction in
      try transaction.runs.list(of: runner, onlyOpen: onlyOpen, before: page.before, limit: page.rowsToRead)
    }
    return try request.answer(page.answer(runs, position: \.id) { RunAnswer($0) })
  }

  private static func totals(_ request: RequestContext) async throws -> Response {
    let runner = try request.signIn().person.id
    let totals = try await request.database.read { try $0.runs.totals(of: runner) }
    return try request.answer(totals)
  }

  private static func show(_ request: RequestContext) async throws -> Response {
    let id = try request.id(of: Run.self)
    let runner = try request.signIn().person.id
    let answer = try await request.database.read(.bulk) { transaction in
      let run = try transaction.runs.get(id, of: runner)
      let contact = try ContactAnswer(of: run, for: request, in: transaction)
      return Merged(RunAnswer(run, points: try transaction.runs.points(of: id)), contact)
    }
    return try request.answer(answer)
  }

  private static func download(_ request: RequestContext) async throws -> Response {
    let id = try request.id(of: Run.self)
    let runner = try request.signIn().person.id
    let document = try await request.database.read(.bulk) { transaction in
      let run = try transaction.runs.get(id, of: runner)
      return GPX.document(name: run.name, description: run.description, try transaction.runs.points(of: id))
    }
    let headers: Headers = [
      "content-type": "application/gpx+xml", "content-disposition": "attachment; filename=\"run.gpx\"",
    ]
    return Response(headers: headers, body: document)
  }

  private static func change(_ request: RequestContext) async throws -> Response {
    let body = try await request.body().only(["name", "description", "state"])
    let id = try request.id(of: Run.self)
    let runner = try request.signIn().person.id
    let run = try await request.database.write { transaction in
      var run = try transaction.runs.get(id, of: runner, locking: true)
      try run.describe(by: body)
      try transaction.runs.save(run)
      if let state = try body["state"]?.choice(Run.State.self) { try transaction.liveRuns.change(&run, to: state) }
      return run
    }
    return try request.answer(RunAnswer(run))
  }

  private static func remove(_ request: RequestContext) async throws -> Response {
    let id = try request.id(of: Run.self)
    let runner = try request.signIn().person.id
    try await request.database.write { try $0.liveRuns.remove(id, of: runner) }
    return .noContent
  }

  private static func showProfile(_ request: RequestContext) async throws -> Response {
    let runner = try request.signIn().person.id
    let profile = try await request.database.read { try $0.runners.profile(of: runner) }
    return try request.answer(profile)
  }

  private static func setProfile(_ request: RequestContext) async throws -> Response {
    let body = try await request.body().only(["weight", "sex"])
    let runner = try request.signIn().person.id
    let profile = try RunnerProfile(
      weight: body["weight"]?.double(10...400), sex: body["sex"]?.choice(RunnerProfile.Sex.self))
    try await request.database.write { try $0.runners.set(profile, of: runner) }
    return .noContent
  }
}
