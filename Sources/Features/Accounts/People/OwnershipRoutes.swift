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
      Route("PUT", "/v1/devices/{id}/person", .thatDevice(orAdmin: true), handler: tie),
      Route("DELETE", "/v1/devices/{id}/person", .thatDevice(orAdmin: true), handler: untie),
      Route("GET", "/v1/people/{id}/devices", .thatPerson(orAdmin: false), handler: list),
      Route("DELETE", "/v1/people/{id}/devices/{device}", .thatPerson(orAdmin: false), handler: untieFromAfar),
    ]
  }

  /// A device gives a `session`, and an admin names a `person`.
  private func tie(_ request: RequestContext) async throws -> Response {
    let isAdmin = request.caller.device == nil
    let body = try await request.body().only([isAdmin ? "person" : "session"])
    try await request.database.write { transaction in
      let device = try transaction.devices.get(request.id(of: Device.self))
      let ownership: DeviceOwnership
      if isAdmin {
        try checkAdminMayUntie(device, in: transaction)
        ownership = try request.ownership(named: body.required("person"), in: transaction)
      } else {
        ownership = try self.ownership(ofSession: body.required("session"), in: transaction)
      }
      try transaction.ownership.tie(device.id, to: ownership)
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
      let device = try transaction.devices.get(request.id(of: Device.self))
      if request.caller.device == nil { try checkAdminMayUntie(device, in: transaction) }
      try transaction.ownership.untie(device.id)
    }
    return .noContent
  }

  private func checkAdminMayUntie(_ device: Device, in transaction: AppTransaction) throws {
    guard let owner = device.person, try transaction.identities.externalID(of: owner) == nil else { return }
    throw Problem.conflict("The device belongs to someone with an account of their own.", code: "device_tied")
  }

  private func list(_ request: RequestContext) async throws -> Response {
    let devices = try await request.database.read { transaction in
      let person = try request.subject(in: transaction)
      return try transaction.devices.all(of: person.id).map { try DeviceAnswer($0, in: transaction) }
    }
    return try request.answer(items: devices)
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
