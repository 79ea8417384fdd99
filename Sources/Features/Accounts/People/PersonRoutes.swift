import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// Makes, reads and changes people.
struct PersonRoutes: Sendable {
  let settings: AccountSettings

  var all: [Route] {
    [
      Route("POST", "/v1/people", .anyone, handler: signUp),
      Route("GET", "/v1/people", .role(.admin), handler: list),
      Route("GET", "/v1/people/{id}", .thatPerson(orManager: true), handler: show),
      Route("PATCH", "/v1/people/{id}", .thatPerson(orManager: false), handler: edit),
      Route("PUT", "/v1/people/{id}/roles", .role(.admin), handler: setRoles),
    ]
  }

  private func signUp(_ request: RequestContext) async throws -> Response {
    let body = try await request.body().only(ProfileChange.fields + ["password", "accept_terms", "dependant"])
    let profile = try ProfileChange(body)
    _ = try body.required("name")
    if try body["dependant"]?.bool() == true { return try await addDependant(body, for: request) }
    _ = try body.required("email")
    let password = try body.required("password")
    let acceptsTerms = try body["accept_terms"]?.bool() ?? false
    if !request.caller.has(.admin) { try admitStranger(request, acceptsTerms: acceptsTerms) }

    let newPassword = try await request.passwords.hash(password)
    let answer = try await request.database.write { transaction in
      let person = try transaction.people.add(profile)
      try transaction.people.set(newPassword, of: person.id)
      if acceptsTerms { try recordTerms(acceptedBy: person.id, in: transaction) }
      try transaction.letters.sendLink(for: .verifyAddress, to: person)
      return try PersonAnswer(transaction.people.get(person.id), in: transaction)
    }
    return try request.answer(answer, status: 201)
  }

  private func admitStranger(_ request: RequestContext, acceptsTerms: Bool) throws(Problem) {
    guard settings.isOpen else { throw .signUpClosed }
    if let terms = settings.terms, !acceptsTerms {
      throw .invalid("`accept_terms` must be true. They are at \(terms.url).", code: "terms_not_accepted")
    }
    try request.throttle.take(settings.signUpLimit, from: request.address)
  }

  private func recordTerms(acceptedBy person: Person.ID, in transaction: AppTransaction) throws {
    guard let terms = settings.terms else { return }
    try transaction.people.acceptTerms(terms.version, by: person)
  }

  private func addDependant(_ body: Field, for request: RequestContext) async throws -> Response {
    try Access.person.check(request)
    var fields = try body.only(ProfileChange.dependantFields + ["dependant"]).json
    let caretaker = try request.signIn().person
    fields["time_zone"] = fields["time_zone"] ?? caretaker.timeZone.name.json
    let profile = try ProfileChange(Field(fields))
    let answer = try await request.database.write { transaction in
      let person = try transaction.people.add(profile, isDependant: true)
      try transaction.notify(DependantAdded(dependant: person.id, caretaker: caretaker.id))
      return try PersonAnswer(person, in: transaction)
    }
    return try request.answer(answer, status: 201)
  }

  private func list(_ request: RequestContext) async throws -> Response {
    let page = try request.page(by: Person.ID.self, taking: ["search", "staff"])
    let search = try page.query.search()
    let onlyStaff = try page.query["staff"]?.bool() ?? false
    let answer = try await request.database.read { transaction in
      let people = try transaction.people.listAccounts(
        matching: search, onlyStaff: onlyStaff, after: page.after, limit: page.rowsToRead)
      return try page.answer(people, position: \.id) { try PersonAnswer($0, in: transaction) }
    }
    return try request.answer(answer)
  }

  private func show(_ request: RequestContext) async throws -> Response {
    let answer = try await request.database.read { transaction in
      try PersonAnswer(request.subject(in: transaction, orManager: true), in: transaction)
    }
    return try request.answer(answer)
  }

  private func edit(_ request: RequestContext) async throws -> Response {
    let body = try await request.body().only(ProfileChange.fields + ["accept_terms", "current_password"])
    let profile = try ProfileChange(body)
    let acceptsTerms = try body["accept_terms"]?.bool() ?? false
    let old = try await request.database.read { try request.subject(in: $0, asOwner: true) }
    if old.isDependant { try body.only(ProfileChange.dependantFields) }

    let hasNewAddress = profile.email.applied(to: old.email) != old.email
    // Whoever has the address can reset the password.
    let needsPassword = hasNewAddress && old.passwordHash != nil
    if needsPassword {
      _ = try body.required("email")
      try await request.passwords.confirm(body.required("current_password"), of: old)
    }
    if hasNewAddress { try request.throttle.take(.mailedLinks, for: "\(old.id)", from: request.address) }

    let answer = try await request.database.write { transaction in
      if profile.namesEmail, try transaction.people.lock(old.id).email != old.email {
        throw Problem.conflict("The address has just been changed. Read it again.", code: "person_changed")
      }
      if needsPassword { try transaction.people.checkPasswordUnchanged(since: old) }
      if acceptsTerms { try recordTerms(acceptedBy: old.id, in: transaction) }
      let person = try transaction.people.change(old.id, by: profile)
      if hasNewAddress { try transaction.letters.sendLink(for: .verifyAddress, to: person) }
      return try PersonAnswer(person, in: transaction)
    }
    return try request.answer(answer)
  }

  private func setRoles(_ request: RequestContext) async throws -> Response {
    let grant = try await Grant(request.body().only(Grant.fields), in: request.installation, mayBeEmpty: true)
    let answer = try await request.database.write(.urgent) { transaction in
      let person = try transaction.people.setGrant(grant, of: request.personID(), by: request.principal)
      return try PersonAnswer(person, in: transaction)
    }
    return try request.answer(answer)
  }
}
