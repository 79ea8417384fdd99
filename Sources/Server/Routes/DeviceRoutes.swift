import API
import Alerts
import People
import TocsinFormats
import TocsinGeo
import TocsinNetworking
import TocsinSupport

extension Node {
  var deviceRoutes: [Route] {
    [
      Route("POST", "/v1/devices", .newcomer, handler: register),
      Route("GET", "/v1/devices/{id}", .thatDevice(orAdmin: true)) { call in
        Response(json: try await call.keeper.read { try $0.view(of: $0.device(for: call)) })
      },
      Route("PATCH", "/v1/devices/{id}", .thatDevice(orAdmin: true)) { call in
        let body = try await call.body().only(["token", "subscription", "environment", "language", "topics"])
        guard body["token"] ?? body["subscription"] == nil || call.caller.device != nil else {
          throw Problem.forbidden("Only the device's own secret can change its `token`.")
        }
        let view = try await call.keeper.write { books in
          try books.change(call.id(.device), by: body, asAdmin: call.caller.has(.admin))
          return try books.view(of: books.device(for: call))
        }
        return Response(json: view)
      },
      Route("DELETE", "/v1/devices/{id}", .thatDevice(orAdmin: true)) { call in
        try await call.keeper.write { books in
          try books.removeDevice(call.id(.device))
          if call.caller.device == nil {
            try books.audit("device.delete", subject: call.parameters["id"], by: call.actor)
          }
        }
        return .noContent
      },
      Route("GET", "/v1/topics", .role(.publisher)) { call in
        let page = try call.page()
        return Response(
          json: page.answer(
            counted: try await call.keeper.read(.bulk) { try $0.topicList(offset: page.after, limit: page.limit + 1) }))
      },
      Route("PUT", "/v1/topics/{name}", .role(.admin)) { call in
        let name = try Topic.names(Field([call.parameters["name"]].json, at: "name"), mayBeEmpty: false)[0]
        let isRestricted = try await call.body().only(["restricted"]).required("restricted").bool()
        return Response(
          json: try await call.keeper.write { books in
            try books.audit("topic.restrict", subject: name, detail: ["restricted": isRestricted], by: call.actor)
            return try books.setRestricted(isRestricted, topic: name)
          })
      },
      Route("POST", "/v1/devices/{id}/locations", .thatDevice(orAdmin: false)) { call in
        let fixes = try await Fix.batch(call.body(), now: call.now)
        try await call.keeper.write { try $0.report(fixes, from: call.id(.device)) }
        return .noContent
      },
      Route("DELETE", "/v1/devices/{id}/locations", .thatDevice(orAdmin: false)) { call in
        try await call.keeper.write { try $0.forgetFix(of: call.id(.device)) }
        return .noContent
      },
      Route("PUT", "/v1/devices/{id}/spots", .thatDevice(orAdmin: false)) { call in
        let spots = try await call.body().list(limit: Books.spotLimit, mayBeEmpty: true)
          .map { try Coordinate($0.only(["lat", "lon"])) }
        try await call.keeper.write { try $0.setSpots(spots, of: call.id(.device)) }
        return .noContent
      },
      Route("GET", "/v1/devices/{id}/alerts", .thatDevice(orAdmin: false)) { call in
        let page = try call.page()
        let list = try await call.keeper.read { books in
          let device = try books.device(for: call)
          let (alerts, next) = try books.history(of: device, before: page.before, limit: page.limit)
          return page.answer(try alerts.map { try books.notice(of: $0, for: device) }, next: next)
        }
        return Response(json: list)
      },
    ]
  }

  @Sendable private func register(_ given: Call) async throws -> Response {
    let body = try await given.body().only(Registration.fields + ["subscription", "location", "person"])
    var signedIn = given
    // A browser's cookie counts only where `person` asks for a tie, or a shared computer would tie by accident.
    if body["person"] != nil, given.request.headers["authorization"] == nil, let token = given.cookie(Cookie.session),
      let signIn = try await given.keeper.read(.normal, { try $0.signIn(withToken: token) })
    {
      try given.checkSameSite()
      signedIn.caller = .person(signIn)
    }
    let call = signedIn
    var wanted = try Registration(body, in: call.installation)
    wanted.location = try body["location"].map { try Fix($0, now: call.now) }
    // Someone whose session has ended must hear so, and not get a device that is tied to nobody.
    if call.caller.signIn == nil, call.request.headers["authorization"]?.contains(SignIn.prefix) == true {
      throw Problem(status: 401, code: "unauthenticated", "The session has ended. Sign in again.")
    }
    let isVouchedFor = call.caller.has(.admin)
    // A device that renews its own registration, as apps do at each launch, is no stranger.
    let isRenewal =
      call.caller.device.map { $0.token != nil && $0.token == wanted.token && $0.app == wanted.channel.app } ?? false
    if !isVouchedFor, !isRenewal {
      guard configuration.isRegistrationOpen || call.caller.signIn != nil else {
        throw Problem.forbidden(
          "Open registration is off. Sign in first, or ask an admin.", code: "registration_closed")
      }
      try call.throttle.take(.registration, from: call.address)
    }
    let limit = isVouchedFor ? nil : configuration.maxOpenDevices
    let done = try await call.keeper.write { [wanted] books in
      let tie =
        try body["person"].map { try books.tie(to: $0, by: call) }
        ?? call.caller.signIn.map { Tie(person: $0.person.id, session: $0.session) }
      return try books.register(wanted, holder: call.caller.device?.id, tie: tie, strangerLimit: limit)
    }
    let secret = done.secret ?? call.request.headers["authorization"]?.cut(at: " ")?.after.trimmed
    return Response(done.isNew ? 201 : 200, json: ["id": call.ids.text(.device, done.id), "secret": secret])
  }
}

extension Books {
  /// The device that the path names.
  func device(for call: Call) throws -> Device {
    guard let device = try device(call.id(.device)) else { throw Problem.notFound("device") }
    return device
  }
}
