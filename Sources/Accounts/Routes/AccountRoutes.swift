import API
import Alerts
import People
import TocsinCryptography
import TocsinFormats
import TocsinNetworking
import TocsinOutbound
import TocsinSupport

/// People, their sign-ins and their devices.
package struct AccountRoutes: Sendable {
  private static let hasher = Result { try Worker(name: "passwords", limit: 40) }

  let settings: AccountSettings

  package init(_ settings: AccountSettings) { self.settings = settings }

  package var all: [Route] { personRoutes + dataRoutes + sessionRoutes + issuerRoutes + recoveryRoutes + tieRoutes }

  static func hash(_ field: Field) async throws -> String {
    let password = try field.string(limit: 1024)
    guard password.count >= 8 else { throw field.refusal("needs at least 8 characters.") }
    return try await hasher.get().run { try Password.hash(password) }
  }

  static func matches(_ password: String, hash: String?) async throws -> Bool {
    try await hasher.get().run { try Password.matches(password, hash: hash) }
  }

  private var personRoutes: [Route] {
    [
      Route("POST", "/v1/people", .anyone, handler: signUp),
      Route("GET", "/v1/people", .role(.admin)) { call in
        let page = try call.page("search", "staff")
        let search = try page.query["search"]?.string(limit: 200, mayBeEmpty: true) ?? ""
        let isStaff = try page.query["staff"]?.bool() ?? false
        return Response(
          json: try await call.keeper.read { books in
            let found = try books.accounts(
              matching: search, onlyStaff: isStaff, after: page.after, limit: page.limit + 1)
            return try page.answer(found, position: \.id, view: books.view)
          })
      },
      Route("GET", "/v1/people/{id}", .thatPerson(orAdmin: true)) { call in
        Response(json: try await call.keeper.read { try $0.view(of: $0.subject(of: call, orAdmin: true)) })
      },
      Route("PATCH", "/v1/people/{id}", .thatPerson(orAdmin: false), handler: edit),
      Route("PUT", "/v1/people/{id}/roles", .role(.admin)) { call in
        let grant = try await Grant(call.body().only(["roles", "max_priority"]), mayBeEmpty: true)
        return Response(
          json: try await call.keeper.write(.urgent) {
            try $0.view(of: $0.setGrant(grant, of: call.personID(), by: call.actor))
          })
      },
      Route("PUT", "/v1/external-people/{external_id}", .role(.admin)) { call in
        let subject = try Field((call.parameters["external_id"] ?? "").json, at: "external_id").string(limit: 200)
        let body = try await call.body().only(Profile.fields)
        let profile = try Profile(body, address: emailAddress)
        return try await call.keeper.write { books in
          if let known = try books.person(issuer: Books.backend, subject: subject) {
            return Response(json: try books.view(of: books.change(known.id, profile)))
          }
          _ = try body.required("name")
          let person = try books.addPerson(profile)
          try books.addIdentity(issuer: Books.backend, subject: subject, to: person.id)
          return Response(201, json: try books.view(of: person))
        }
      },
    ]
  }

  @Sendable private func signUp(_ call: Call) async throws -> Response {
    let body = try await call.body().only(Profile.fields + ["password", "accept_terms", "dependant"])
    let profile = try Profile(body, address: emailAddress)
    _ = try body.required("name")
    if try body["dependant"]?.bool() == true { return try await addDependant(body, by: call) }
    let (_, password, accepts) = try (
      body.required("email"), body.required("password"), body["accept_terms"]?.bool() ?? false
    )
    if !call.caller.has(.admin) {
      guard settings.isOpen else {
        throw Problem.forbidden("Sign-up is off. Ask an admin for an account.", code: "sign_up_closed")
      }
      if let terms = settings.terms, !accepts {
        throw Problem.invalid("`accept_terms` must be true. They are at \(terms.url).", code: "terms_not_accepted")
      }
      try call.throttle.take(.signUp, from: call.address)
    }
    let hash = try await Self.hash(password)
    return Response(
      201,
      json: try await call.keeper.write { books in
        let person = try books.addPerson(profile)
        try books.setPassword(hash: hash, of: person.id)
        if accepts, let terms = settings.terms { try books.acceptTerms(terms.version, by: person.id) }
        try mailLink(.verify, to: person, in: books)
        return try books.view(of: books.person(person.id))
      })
  }

  private func addDependant(_ body: Field, by call: Call) async throws -> Response {
    try Access.person.check(call)
    var fields = try body.only(["name", "phone", "language", "time_zone", "photo", "dependant"]).json
    let caretaker = try call.signIn().person
    fields["time_zone"] = fields["time_zone"] ?? caretaker.timeZone.name.json
    let profile = try Profile(Field(fields), address: emailAddress)
    return Response(
      201,
      json: try await call.keeper.write { books in
        let person = try books.addPerson(profile, isDependant: true)
        try books.installation.hooks.dependantMade(books, person.id, caretaker.id)
        return try books.view(of: person)
      })
  }

  @Sendable private func edit(_ call: Call) async throws -> Response {
    let body = try await call.body().only(Profile.fields + ["accept_terms", "current_password"])
    let (profile, accepts) = try (Profile(body, address: emailAddress), body["accept_terms"]?.bool() ?? false)
    let old = try await call.keeper.read { try $0.subject(of: call, asOwner: true) }
    let hasNewAddress = profile.email.map { $0 != old.email } ?? false
    if old.isDependant { try body.only(["name", "phone", "language", "time_zone", "photo"]) }
    // Whoever has the address can reset the password.
    if hasNewAddress, old.passwordHash != nil {
      _ = try body.required("email")
      try await confirm(body.required("current_password"), of: old, in: call)
    }
    if hasNewAddress { try call.throttle.take(.mail, for: "\(old.id)", from: call.address) }
    return Response(
      json: try await call.keeper.write { books in
        if profile.email != nil, try books.lockedPerson(old.id).email != old.email {
          throw Problem.conflict("The address has just been changed. Read it again.", code: "person_changed")
        }
        if hasNewAddress, old.passwordHash != nil { try books.checkPasswordUnchanged(since: old) }
        if accepts, let terms = settings.terms { try books.acceptTerms(terms.version, by: old.id) }
        let person = try books.change(old.id, profile)
        if hasNewAddress { try mailLink(.verify, to: person, in: books) }
        return try books.view(of: person)
      })
  }

  func confirm(_ password: Field, of person: Person, in call: Call) async throws {
    try call.throttle.take(.guess, for: "password \(person.id)", from: call.address)
    guard try await Self.matches(password.string(limit: 1024, mayBeEmpty: true), hash: person.passwordHash) else {
      throw Problem.forbidden("`\(password.path)` is wrong.", code: "wrong_password")
    }
  }

  func mailLink(_ purpose: Purpose, to person: Person, in books: Books) throws {
    guard settings.mail != nil else { return }
    try books.mail(
      Content(phrase: "mail.\(purpose)", kind: "", [:]).text(for: person.language), to: person, linkFor: purpose)
  }
}

extension Books {
  /// For a change that `current_password` has allowed, which was checked before this transaction.
  func checkPasswordUnchanged(since checked: Person) throws {
    guard try personWithSamePassword(as: checked) == nil else { return }
    throw Problem.forbidden("The password has just been changed. Sign in again.", code: "wrong_password")
  }

  fileprivate func accounts(matching search: String, onlyStaff: Bool, after: Int64, limit: Int) throws -> [Person] {
    try people(
      where: """
        id > \(after) AND is_dependant = 0 AND (roles <> '' OR \(onlyStaff) = 0)
        AND {find}(LOWER(name || ' ' || COALESCE(email, '') || ' ' || COALESCE(username, '')), LOWER(\(search))) > 0
        ORDER BY id LIMIT \(limit)
        """)
  }
}
