import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// Ties devices to people, and unties them.
struct OwnershipRoutes: Sendable {
  var all: [Route] {
    [
      Route("PUT", "/v1/devices/{id}/person", .thatDevice(orManager: true), handler: tie),
      Route("DELETE", "/v1/devices/{id}/person", .thatDevice(orManager: true), handler: untie),
      Route("GET", "/v1/people/{id}/devices", .thatPerson(orManager: false), handler: list),
      Route("DELETE", "/v1/people/{id}/devices/{device}", .thatPerson(orManager: false), handler: untieFromAfar),
      Route("POST", "/v1/people/{id}/devices/{device}/confirm", .thatPerson(orManager: false), handler: confirm),
    ]
  }

  /// A device gives a `session`, and an admin or a backend names a `person`.
  private func tie(_ request: RequestContext) async throws -> Response {
    let isManager = request.caller.isManager
    let body = try await request.body().only([isManager ? "person" : "session"])
    try await request.database.write { transaction in
      let device = try request.namedDevice(in: transaction)
      let ownership: DeviceOwnership
      if isManager {
        try checkManagerMayUntie(device, for: request, in: transaction)
        ownership = try request.ownership(named: body.required("person"), in: transaction)
      } else {
        ownership = try self.ownership(ofSession: body.required("session"), in: transaction)
      }
      try transaction.ownership.tie(device.id, to: ownership)
      let detail: JSON = ["person": request.ids.text(ownership.person)]
      try request.auditChange("device.tie", of: device.id, detail: detail, in: transaction)
    }
    return .noContent
  }

  private func ownership(ofSession token: Field, in transaction: AppTransaction) throws -> DeviceOwnership {
    guard let signIn = try transaction.sessions.signIn(withToken: token.string(limit: 200)) else {
      throw Problem.forbidden("`session` is unknown or has ended. Sign in again.", code: "bad_session")
    }
    return DeviceOwnership(person: signIn.person.id, session: signIn.session)
  }

  private func untie(_ request: RequestContext) async throws -> Response {
    try await request.database.write { transaction in
      let device = try request.namedDevice(in: transaction)
      if request.caller.isManager { try checkManagerMayUntie(device, for: request, in: transaction) }
      try transaction.ownership.untie(device.id)
      try request.auditChange("device.untie", of: device.id, in: transaction)
    }
    return .noContent
  }

  private func checkManagerMayUntie(_ device: Device, for request: RequestContext, in transaction: AppTransaction)
    throws
  {
    guard let owner = device.presumedPerson, try !request.managesDevices(of: owner, in: transaction) else { return }
    throw Problem.conflict("The device belongs to someone with an account of their own.", code: "device_tied")
  }

  /// What only a person and their caretakers learn of a tie.
  private struct TieAnswer: Encodable {
    let confirmed: Bool
    @Nullable var tiedBy: Person.ID?
    @Nullable var tiedByName: String?

    init(_ device: Device, in transaction: AppTransaction) throws {
      let caretaker = try transaction.ownership.caretaker(whoTied: device.id)
      confirmed = device.unconfirmedFor == nil
      tiedBy = caretaker
      tiedByName = try caretaker.flatMap { try transaction.people.all([$0]).first?.name }
    }
  }

  private func list(_ request: RequestContext) async throws -> Response {
    let devices = try await request.database.read { transaction in
      let person = try request.subject(in: transaction).id
      let all = try transaction.devices.all(of: person) + transaction.devices.unconfirmed(of: person)
      return try all.map { try Merged(DeviceAnswer($0, in: transaction), TieAnswer($0, in: transaction)) }
    }
    return try request.answer(items: devices)
  }

  /// The person or a caretaker answers for a device that a former caretaker had tied. Confirming twice changes nothing.
  private func confirm(_ request: RequestContext) async throws -> Response {
    try await request.body(mayBeEmpty: true).only([])
    let caller = try request.signIn().person.id
    try await request.database.write(.urgent) { transaction in
      let person = try request.subject(in: transaction).id
      let id = try request.id(of: Device.self, in: "device")
      try transaction.devices.lock(id)
      let device = try transaction.devices.get(id)
      guard device.presumedPerson == person else { throw Problem.notFound("device") }
      guard device.person == nil else { return }
      try transaction.ownership.tie(id, to: DeviceOwnership(person: person, caretaker: caller == person ? nil : caller))
    }
    return .noContent
  }

  private func untieFromAfar(_ request: RequestContext) async throws -> Response {
    try await request.database.write { transaction in
      let person = try request.subject(in: transaction).id
      let device = try request.id(of: Device.self, in: "device")
      // A caretaker can take back only what a caretaker has tied.
      let isCaretaker = try person != request.signIn().person.id
      guard try transaction.ownership.untie(device, from: person, onlyIfTiedForThem: isCaretaker) else {
        throw Problem.notFound("device")
      }
    }
    return .noContent
  }
}
