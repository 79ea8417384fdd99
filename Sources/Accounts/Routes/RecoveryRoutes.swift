import API
import Alerts
import People
import TocsinFormats
import TocsinNetworking
import TocsinOutbound
import TocsinSupport
import TocsinWording

extension AccountRoutes {
  /// The links that are mailed, for programs and as pages. Opening a page uses nothing up, since mail scanners open them.
  var recoveryRoutes: [Route] {
    [
      Route("POST", "/v1/password-resets", .newcomer) { call in
        let email = try await emailAddress(call.body().only(["email"]).required("email"))
        try checkMail()
        try call.throttle.take(.reset, from: call.address)
        try call.throttle.take(.mail, for: email, from: call.address)
        try await call.keeper.write { books in
          // The same commit either way, so that the time does not tell who has an account.
          try books.keepTicket(Bytes.random(24).hex, .reset, for: nil)
          for person in try books.people(where: "email = \(email) AND password_hash IS NOT NULL {for share}") {
            try mailLink(.reset, to: person, in: books)
          }
        }
        return Response(202, json: [:])
      },
      Route("POST", "/v1/email-verifications", .person) { call in
        let person = try call.signIn().person
        try checkMail()
        try call.throttle.take(.mail, for: "\(person.id)", from: call.address)
        try await call.keeper.write { try mailLink(.verify, to: $0.lockedPerson(person.id), in: $0) }
        return Response(202, json: [:])
      },
    ]
      + [(Purpose.reset, "/v1/password-resets/confirm"), (.verify, "/v1/email-verifications/confirm")].flatMap {
        purpose, path in
        [
          Route("POST", path, .newcomer) { call in
            try await redeem(purpose, call.body(), in: call)
            return .noContent
          },
          Route("GET", "/account/\(purpose)", .newcomer) {
            try Self.page(purpose, token: $0.request.query()["token"]?.json.string ?? "", in: $0)
          },
          Route("POST", "/account/\(purpose)", .newcomer) { call in
            let form = try await call.form()
            do { try await redeem(purpose, form, in: call) } catch let problem as Problem {
              return try Self.page(purpose, token: form["token"]?.json.string ?? "", problem: problem, in: call)
            }
            return try Self.page(purpose, token: nil, in: call)
          },
        ]
      }
  }

  private func checkMail() throws(Problem) {
    guard settings.mail == nil else { return }
    throw .conflict("This server sends no email. Its operator can set `smtp`.", code: "no_mail")
  }

  private func redeem(_ purpose: Purpose, _ body: Field, in call: Call) async throws {
    try call.throttle.take(.signIn, from: call.address)
    let token = try body.only(purpose == .reset ? ["token", "password"] : ["token"]).required("token").string(
      limit: 200)
    let hash = purpose == .reset ? try await Self.hash(body.required("password")) : nil
    try await call.keeper.write { books in
      guard let person = try books.redeem(token, purpose) else {
        throw Problem.invalid("The link has been used or has expired. Ask for a new one.", code: "bad_link")
      }
      try books.markVerified(person)
      if let hash { try books.setPassword(hash: hash, of: person) }
    }
  }

  /// Without a `token`, it says that all is done.
  private static func page(_ purpose: Purpose, token: String?, problem: Problem? = nil, in call: Call) throws
    -> Response
  {
    let language = try call.language(in: Field([:]))
    func phrase(_ key: String) -> String { Phrases.fill("page.\(key)", in: language) }
    let values: JSON = [
      "language": Phrases.language(for: language), "title": phrase("\(purpose).title"), "token": token,
      "isReset": purpose == .reset,
      "label": phrase("password"), "done": token == nil ? phrase("\(purpose).done") : nil,
      "problem": problem.map { $0.code == "bad_link" ? phrase("bad_link") : $0.detail },
    ]
    return try Response(problem?.status ?? 200, page: Template.page("link", values))
  }
}
