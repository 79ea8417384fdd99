import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinOutbound
import TocsinStore
import TocsinSupport

/// The links that are mailed to reset a password or to verify an address, for programs and as pages.
struct RecoveryRoutes: Sendable {
  var all: [Route] {
    var routes = [
      Route("POST", "/v1/password-resets", .newcomer, handler: askForReset),
      Route("POST", "/v1/email-verifications", .person, handler: askForVerification),
    ]
    routes += linkRoutes(for: .resetPassword, apiPath: "/v1/password-resets/confirm")
    routes += linkRoutes(for: .verifyAddress, apiPath: "/v1/email-verifications/confirm")
    return routes
  }

  private func linkRoutes(for purpose: TicketPurpose, apiPath: String) -> [Route] {
    let pagePath = "/account/\(purpose.name)"
    return [
      Route("POST", apiPath, .newcomer) { try await confirm(purpose, $0) },
      Route("GET", pagePath, .newcomer) { try showPage(purpose, $0) },
      Route("POST", pagePath, .newcomer) { try await submitPage(purpose, $0) },
    ]
  }

  // MARK: Asking for a link

  private func askForReset(_ request: RequestContext) async throws -> Response {
    let email = try await emailAddress(request.body().only(["email"]).required("email"))
    try checkCanMail(request)
    try request.throttle.take(.passwordReset, from: request.address)
    try request.throttle.take(.mailedLinks, for: email, from: request.address)
    try await request.database.write { transaction in
      // Something is written either way, so that the time does not tell who has an account.
      try transaction.tickets.keep(Bytes.random(24).hex, for: .resetPassword, of: nil)
      guard let person = try transaction.people.find(email: email, keepingAddress: true), person.passwordHash != nil
      else {
        return
      }
      try transaction.letters.sendLink(for: .resetPassword, to: person)
    }
    return Response(202, json: [:])
  }

  private func askForVerification(_ request: RequestContext) async throws -> Response {
    let id = try request.signIn().person.id
    try checkCanMail(request)
    try request.throttle.take(.mailedLinks, for: "\(id)", from: request.address)
    try await request.database.write { transaction in
      try transaction.letters.sendLink(for: .verifyAddress, to: transaction.people.lock(id))
    }
    return Response(202, json: [:])
  }

  private func checkCanMail(_ request: RequestContext) throws(Problem) {
    guard !request.installation.canMail else { return }
    throw .conflict("This server sends no email. Its operator can set `smtp`.", code: "no_mail")
  }

  // MARK: Using a link

  private func confirm(_ purpose: TicketPurpose, _ request: RequestContext) async throws -> Response {
    try await redeem(purpose, with: request.body(), for: request)
    return .noContent
  }

  /// Opening the page uses nothing up, since mail scanners open links.
  private func showPage(_ purpose: TicketPurpose, _ request: RequestContext) throws -> Response {
    let token = try request.http.query()["token"]?.json.string ?? ""
    return try LinkPage(purpose: purpose, language: request.browserLanguage).form(token: token)
  }

  private func submitPage(_ purpose: TicketPurpose, _ request: RequestContext) async throws -> Response {
    let page = LinkPage(purpose: purpose, language: request.browserLanguage)
    let form = try await request.form()
    do {
      try await redeem(purpose, with: form, for: request)
    } catch let problem as Problem {
      return try page.form(token: form["token"]?.json.string ?? "", problem: problem)
    }
    return try page.done()
  }

  private func redeem(_ purpose: TicketPurpose, with fields: Field, for request: RequestContext) async throws {
    try request.throttle.take(.signIn, from: request.address)
    let isReset = purpose == .resetPassword
    try fields.only(isReset ? ["token", "password"] : ["token"])
    let token = try fields.required("token").string(limit: 200)
    let password = isReset ? try await request.passwords.hash(fields.required("password")) : nil
    try await request.database.write { transaction in
      guard let id = try transaction.tickets.redeem(token, for: purpose) else { throw Problem.badLink }
      let person = try transaction.people.lock(id)
      try transaction.people.markVerified(id)
      guard let password else { return }
      try transaction.people.set(password, of: id)
      try request.accountLog(in: transaction).record(.passwordReset, of: person)
      if !person.isVerified { try reclaim(person, for: request, in: transaction) }
    }
  }

  /// Whoever held the account had never shown that its address is theirs, and may be someone else. So all ends by which
  /// they could get back in, or go on watching the address's owner.
  private func reclaim(_ person: Person, for request: RequestContext, in transaction: AppTransaction) throws {
    try transaction.identities.removeSignIns(of: person.id)
    try transaction.tickets.removeAll(of: person.id)
    // An admin has vouched for someone with a role, and a mailbox alone must not be enough to use that role.
    if !person.isStaff { try transaction.secondFactors.remove(of: person.id) }
    try transaction.notify(AccountReclaimed(person: person.id))
    try transaction.ownership.untieAll(from: person.id)
    try request.accountLog(in: transaction).record(.reclaimed, of: person)
  }
}
