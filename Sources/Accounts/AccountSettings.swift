import Alerts
import People
import TocsinFormats
import TocsinNetworking
import TocsinOutbound
import TocsinSupport

/// The sections `accounts`, `smtp`, `ldap` and `oidc`.
package struct AccountSettings: Sendable {
  let isOpen: Bool
  let sessionSeconds: Double
  let terms: (url: String, version: String)?
  package let mail: MailServer?
  let directory: Directory?
  let issuers: [Issuer]

  package init(_ root: Field, proxy: ProxyRule?, path: (Field) throws(Problem) -> String) throws(Problem) {
    let own = root["accounts"]
    let isOpen = try own?["open"]?.bool() ?? true
    (self.isOpen, sessionSeconds) = (isOpen, (try own?["session_days"]?.double(0.001...3650) ?? 90) * 86400)
    terms = try own?["terms_url"].read { field throws(Problem) in
      let url = try field.string(limit: 2000)
      guard Endpoint(url) != nil else { throw field.refusal("must be a URL.") }
      return (url, try own?["terms_version"]?.string(limit: 200) ?? url)
    }
    mail = try root["smtp"].read { field throws(Problem) in try MailServer(field, path: path) }
    directory = try root["ldap"].read { field throws(Problem) in try Directory(field, path: path) }
    issuers =
      try root["oidc"]?.entries(limit: 20).map { entry throws(Problem) in
        try Issuer(named: entry.name, entry.field, isOpen: isOpen, proxy: proxy, path: path)
      } ?? []
  }
}

/// Someone whom a directory or an issuer vouches for.
struct Voucher: Sendable {
  let issuer: String, subject: String
  var name: String?, email: String?
  var isEmailVerified = false
  var mayBeNew = true
}

extension Books {
  /// The person with that identity, made at their first sign-in and with no role. An address joins two accounts only if
  /// both sides have verified it, or whoever signed up with it first could wait there for its owner.
  func person(vouchedFor voucher: Voucher) throws -> Person {
    if let known = try person(issuer: voucher.issuer, subject: voucher.subject) { return known }
    let email = try? emailAddress(Field(voucher.email.json))
    var person = try email.flatMap { try people(where: "email = \($0)").first }
    let isTaken = person != nil
    if person?.isVerified != true || !voucher.isEmailVerified {
      guard voucher.mayBeNew else {
        throw Problem.forbidden("Sign-up is off. Ask an admin for an account.", code: "sign_up_closed")
      }
      let name = (voucher.name?.trimmed.nonEmpty ?? email ?? voucher.subject).utf8.filter { $0 >= 32 }.text.cut(to: 200)
      person = try addPerson(Profile(Field(["name": name, "email": isTaken ? nil : email]), address: emailAddress))
      if let person, person.email != nil, voucher.isEmailVerified { try markVerified(person.id) }
    }
    try addIdentity(issuer: voucher.issuer, subject: voucher.subject, to: person?.id ?? 0)
    return try self.person(person?.id ?? 0)
  }
}
