import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// A browser's way through OpenID Connect.
struct OpenIDRoutes: Sendable {
  /// It holds the secret of a `SignInAttempt`.
  private static let attemptCookie = "tocsin_sign_in"
  /// Seconds that someone has to sign in at the provider.
  private static let attemptLifetime = 600.0

  let settings: AccountSettings

  var all: [Route] {
    [
      Route("GET", "/auth/{provider}", .newcomer, traits: [.signIn], handler: start),
      Route("GET", "/auth/{provider}/callback", .newcomer, traits: [.signIn], handler: finish),
      Route("POST", "/auth/{provider}/callback", .newcomer, traits: [.signIn], handler: finish),
    ]
  }

  private func start(_ request: RequestContext) async throws -> Response {
    let issuer = try issuer(of: request)
    let attempt = SignInAttempt()
    let url = try await issuer.authorizationURL(
      for: attempt, redirect: callback(of: issuer, in: request), at: request.now)
    let cookie = request.cookie(Self.attemptCookie, attempt.secret, seconds: Self.attemptLifetime, isCrossSite: true)
    return Response(303, headers: ["location": url, "set-cookie": cookie])
  }

  private func finish(_ request: RequestContext) async throws -> Response {
    try request.throttle.take(.signIn, from: request.address)
    let issuer = try issuer(of: request)
    let answer = request.http.method == "POST" ? try await request.form() : try request.http.query()
    let attempt = request.cookie(Self.attemptCookie).map { SignInAttempt(secret: $0) }
    guard let attempt, answer["state"]?.json.string == attempt.state, let code = answer["code"]?.json.string else {
      throw Problem.invalid(
        "The sign-in was refused, or did not start in this browser. Start again.", code: "bad_state")
    }
    let identity = try await issuer.redeem(
      code: code, of: attempt, redirect: callback(of: issuer, in: request), at: request.now)
    let result = try await NewSession.open(
      with: .browserReturn(identity), code: nil, lasting: settings.sessionLifetime, for: request)
    let console = request.installation.url + "/console"
    var response: Response
    switch result {
    case .opened(let session):
      response = Response(303, headers: ["location": console, "set-cookie": session.cookie])
    case .needsCode(let ticket):
      let cookie = request.cookie(Cookie.secondStep, ticket, seconds: TicketPurpose.secondStep.lifetime)
      response = Response(303, headers: ["location": console + "#/second-step", "set-cookie": cookie])
    case .wrongCode:
      throw Problem.wrongCode(status: 401)
    }
    response.headers.add("set-cookie", request.cookie(Self.attemptCookie, "", seconds: 0))
    return response
  }

  private func issuer(of request: RequestContext) throws(Problem) -> Issuer {
    guard let issuer = settings.issuer(named: request.parameters["provider"]) else { throw .notFound("provider") }
    return issuer
  }

  private func callback(of issuer: Issuer, in request: RequestContext) -> String {
    "\(request.installation.url)/auth/\(percentEncoded(issuer.name))/callback"
  }
}
