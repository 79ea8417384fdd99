import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

extension RequestContext {
  func accountLog(in transaction: AppTransaction) -> AccountLog { AccountLog(transaction: transaction, request: self) }
}

/// Writes sign-ins and changes of credentials into the audit log, and tells the account's owner of the grave ones.
///
/// The log outlasts an account. So it keeps the name and the network address only of staff.
struct AccountLog: TransactionScoped {
  /// The names are the actions in the audit log.
  enum Deed: String {
    case signedIn = "session.start"
    case sessionsEnded = "session.end_all"
    case passwordChanged = "password.change"
    case passwordReset = "password.reset"
    case reclaimed = "person.reclaim"
    case factorAdded = "second_factor.add"
    case factorRemoved = "second_factor.remove"
    case factorReset = "second_factor.reset"

    /// Whether the owner gets a letter, whose phrases are under `mail.` and this name.
    var isMailed: Bool { self != .signedIn && self != .passwordChanged && self != .passwordReset }
  }

  enum Refusal: String {
    case unknownName = "unknown_name"
    case wrongPassword = "wrong_password"
    case wrongCode = "wrong_code"
    case badIDToken = "bad_id_token"
  }

  let transaction: AppTransaction
  let request: RequestContext

  /// - Parameter admin: Whoever did it, if not the person themselves.
  func record(_ deed: Deed, of person: Person, by admin: Principal? = nil, detail: JSON = [:]) throws {
    let own = Principal(
      .person(person.id), id: Principal.id(of: person.id, ids: ids), name: person.isStaff ? person.name : "",
      grant: .nothing)
    try write(deed.rawValue, about: person, detail: detail, by: admin ?? own)
    guard deed.isMailed else { return }
    let text = Text(phrase: "mail.\(deed.rawValue)", from: AccountsFeature.phrases, in: person.language)
    try transaction.letters.send(text, to: person)
  }

  /// The name that was typed is never kept, since people type passwords into that field.
  func recordRefusal(_ reason: Refusal, of person: Person?) throws {
    // Anyone can fail as often as they like, and must not fill the disk. The tries at one name are few in any case.
    if person?.isStaff != true {
      guard (try? request.throttle.take(.auditedRefusals, for: "all", from: request.address)) != nil else { return }
    }
    try write("session.refuse", about: person, detail: ["reason": reason.rawValue], by: .anonymous)
  }

  private func write(_ action: String, about person: Person?, detail: JSON, by principal: Principal) throws {
    var facts = detail
    if person?.isStaff == true { facts["address"] = request.address.description.json }
    try transaction.audit.record(action, subject: person.map { ids.text($0.id) }, json: facts.compacted, by: principal)
  }
}
