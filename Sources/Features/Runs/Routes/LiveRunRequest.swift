import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

/// What a runner asks for at the start of a live run.
struct LiveRunRequest: Sendable {
  /// Seconds after which the contact is told that the runner is late.
  let backWithin: Int?
  private let body: Field
  /// The contact, if they were given by id.
  private let contactID: Person.ID?

  init(_ body: Field, ids: PublicIDs) throws {
    self.body = try body.only(["name", "description", "device", "contact", "back_within", "still_after"])
    backWithin = try body["back_within"]?.int(60...LiveRuns.longestRun)
    if backWithin != nil || body["still_after"] != nil { _ = try body.required("contact") }
    contactID = try body["contact"].flatMap { ids.parse(try $0.string(limit: 320), as: Person.self) }
  }

  /// Whether the contact is given by an address or a username, so that the answer tells whether they have an account.
  var looksUpContact: Bool { body["contact"] != nil && contactID == nil }

  /// The run that is asked for, not stored yet.
  func run(of runner: Person.ID, in transaction: AppTransaction) throws -> Run {
    var run = Run(person: runner, state: .recording)
    try run.describe(by: body)
    if let seconds = try body["still_after"]?.int(60...3600) { run.monitor.patience = Double(seconds) }
    run.monitor.contact = try contact(of: runner, in: transaction)
    run.monitor.device = try device(of: runner, in: transaction)
    return run
  }

  private func contact(of runner: Person.ID, in transaction: AppTransaction) throws -> Person.ID? {
    guard let field = body["contact"] else { return nil }
    let people = transaction.people
    let contact = if let contactID { try people.get(contactID) } else { try people.get(named: field) }
    guard try !transaction.isBlocked(runner, by: contact.id) else {
      throw field.refusal("is nobody who can be reached here.", code: "unknown_person")
    }
    return contact.id
  }

  private func device(of runner: Person.ID, in transaction: AppTransaction) throws -> Device.ID? {
    let own = try transaction.devices.all(of: runner).map(\.id)
    guard !own.isEmpty else {
      throw Problem.conflict("A run is recorded from the fixes of your devices, and you have none.", code: "no_device")
    }
    guard let field = body["device"] else { return nil }
    guard let id = transaction.ids.parse(try field.string(limit: 100), as: Device.self), own.contains(id) else {
      throw field.refusal("is not one of your devices.")
    }
    return id
  }
}

extension Run {
  /// Takes the `name` and the `description` that a request gives. A null or an empty text clears one.
  mutating func describe(by fields: Field) throws {
    if fields.json["name"] != nil {
      name = try fields["name"]?.string(limit: Self.nameLimit, mayBeEmpty: true).nonEmpty
    }
    if fields.json["description"] != nil {
      description = try fields["description"]?.string(limit: Self.descriptionLimit, mayBeEmpty: true).nonEmpty
    }
  }
}
