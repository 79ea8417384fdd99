import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// The routes that find, show, change and remove a registered device.
enum DeviceRoutes {
  static let all = [
    Route("GET", "/v1/devices", .role(.admin), handler: list),
    Route("GET", "/v1/devices/{id}", .thatDevice(orManager: true), handler: show),
    Route("PATCH", "/v1/devices/{id}", .thatDevice(orManager: true), handler: change),
    Route("DELETE", "/v1/devices/{id}", .thatDevice(orManager: true), handler: remove),
  ]

  /// Bytes of a search, which can be a whole token.
  private static let searchLimit = 4096

  private static func list(_ request: RequestContext) async throws -> Response {
    let page = try request.page(by: Device.ID.self, taking: ["search"])
    let search = try page.query["search"]?.string(limit: searchLimit, mayBeEmpty: true).trimmed ?? ""
    let answer = try await request.database.read { transaction in
      let devices = try transaction.devices.list(matching: search, before: page.before, limit: page.rowsToRead)
      return try page.answer(devices, position: \.id) { try DeviceAnswer($0, in: transaction) }
    }
    return try request.answer(answer)
  }

  private static func show(_ request: RequestContext) async throws -> Response {
    let answer = try await request.database.read { transaction in
      try DeviceAnswer(request.namedDevice(in: transaction), in: transaction)
    }
    return try request.answer(answer)
  }

  private static func change(_ request: RequestContext) async throws -> Response {
    let change = try await DeviceChange(request.body(), in: request.installation)
    guard !change.hasNewAddress || request.caller.device != nil else {
      throw Problem.forbidden("Only the device's own secret can change its `token`.")
    }
    let id = try request.id(of: Device.self)
    let answer = try await request.database.write { transaction in
      let devices = transaction.devices
      try devices.lock(id)
      let edit = try change.edit(of: request.namedDevice(in: transaction))
      try devices.apply(edit, to: id, asAdmin: request.caller.has(.admin))
      try request.auditChange("device.change", of: id, detail: change.body.json, in: transaction)
      return try DeviceAnswer(devices.get(id), in: transaction)
    }
    return try request.answer(answer)
  }

  private static func remove(_ request: RequestContext) async throws -> Response {
    try await request.database.write { transaction in
      let device = try request.namedDevice(in: transaction)
      try transaction.devices.remove(device.id)
      try request.auditChange("device.delete", of: device.id, in: transaction)
    }
    return .noContent
  }
}
