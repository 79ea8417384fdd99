import TocsinFeatureKit
import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// Adds a device, or renews one that is known.
struct RegistrationRoute: Sendable {
  let policy: RegistrationPolicy

  var route: Route { Route("POST", "/v1/devices", .newcomer, traits: [.forOwnSites], handler: register) }

  private static let closed = Problem.forbidden(
    "Open registration is off. Sign in first, or ask an admin.", code: "registration_closed")

  private struct Answer: Encodable {
    let id: Device.ID
    @Nullable var secret: String?
  }

  private func register(_ arrived: RequestContext) async throws -> Response {
    let names = Registration.fields + arrived.installation.otherAddressFields + ["location", "person"]
    let body = try await arrived.body().only(names)
    // A browser's cookie counts only where `person` asks for a tie, or a shared computer would tie by accident.
    let request = body["person"] == nil ? arrived : try await signedInByCookie(arrived)
    let wanted = try registration(in: body, for: request)
    let authorization = request.http.headers["authorization"]
    // Someone whose session has ended must hear so, and not get a device that is tied to nobody.
    if request.caller.signIn == nil, authorization?.contains(LoginSession.tokenPrefix) == true {
      throw Problem.sessionEnded
    }
    let registrant = try admit(wanted, from: request)

    let registered = try await request.database.write { transaction in
      let ownership = try ownership(askedIn: body, by: request, in: transaction)
      let registered = try transaction.devices.register(
        wanted, by: registrant, holder: request.caller.device?.id, ownership: ownership)
      // Where registration is closed, a device's secret opens it for that device alone.
      if case .stranger = registrant, !mayRegister(request), registered.id != request.caller.device?.id {
        throw Self.closed
      }
      // A backend registers at each launch of its app, and can put no device into a restricted topic.
      if case .admin = registrant {
        let person = ownership.map { request.ids.text($0.person) }
        let detail: JSON = ["new": registered.isNew, "topics": wanted.topics, "person": person]
        try request.auditChange("device.register", of: registered.id, detail: detail, in: transaction)
      }
      return registered
    }
    let secret = registered.secret ?? authorization?.cut(at: " ")?.after.trimmed
    return try request.answer(Answer(id: registered.id, secret: secret), status: registered.isNew ? 201 : 200)
  }

  /// The request with the person of its cookie as the caller, if it has no other credential.
  private func signedInByCookie(_ request: RequestContext) async throws -> RequestContext {
    guard request.http.headers["authorization"] == nil, let token = request.cookie(Cookie.session) else {
      return request
    }
    let signIn = try await request.database.read { try $0.sessions.signIn(withToken: token) }
    guard let signIn else { return request }
    try request.checkSameSite()
    return RequestContext(request, from: .person(signIn))
  }

  private func registration(in body: Field, for request: RequestContext) throws -> Registration {
    var fields = body.json
    if body["app"] == nil, let apps = request.caller.backendApps, apps.count == 1 { fields["app"] = apps[0].json }
    var wanted = try Registration(Field(fields), in: request.installation)
    wanted.location = try body["location"].map { try Fix($0, now: request.now) }
    return wanted
  }

  /// Applies the policy for strangers, and tells who stands behind the registration.
  private func admit(_ wanted: Registration, from request: RequestContext) throws -> DeviceStore.Registrant {
    if request.caller.has(.admin) { return .admin }
    if request.caller.backendApps != nil {
      try request.caller.grant.checkIncludes(app: wanted.channel.app)
      return .backend
    }
    if !isRenewal(wanted, by: request.caller.device) {
      // A changed token must get in where registration is closed too, or its person would hear nothing more.
      let mayBeChangedToken = request.caller.device.map(wanted.couldRenew) ?? false
      guard mayRegister(request) || mayBeChangedToken else { throw Self.closed }
      try request.throttle.take(policy.rateLimit, from: request.address)
    }
    return .stranger(limit: policy.deviceLimit)
  }

  private func mayRegister(_ request: RequestContext) -> Bool { policy.isOpen || request.caller.signIn != nil }

  /// Whether a device renews its own registration, as apps do at each launch.
  private func isRenewal(_ wanted: Registration, by device: Device?) -> Bool {
    guard let device, let token = device.token else { return false }
    return token == wanted.token && device.app == wanted.channel.app
  }

  /// The device is that of the person whom the body names, or else of whoever has signed in.
  private func ownership(askedIn body: Field, by request: RequestContext, in transaction: AppTransaction) throws
    -> DeviceOwnership?
  {
    if let person = body["person"] { return try request.ownership(named: person, in: transaction) }
    return request.caller.signIn.map { DeviceOwnership(person: $0.person.id, session: $0.session) }
  }
}
