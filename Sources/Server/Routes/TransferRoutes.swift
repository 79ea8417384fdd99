import API
import Alerts
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// Devices in bulk, in and out.
extension Node {
  private enum Format: String, CaseIterable { case csv, jsonl }

  private static let exported = ["token", "app", "platform", "environment", "language", "topics", "state", "id"]

  var transferRoutes: [Route] {
    [
      Route("POST", "/v1/devices/import", .role(.admin)) { [self] call in
        var job = DeviceImport(into: call.keeper, defaults: try call.query("app", "environment"), at: call.now)
        while let chunk = try await call.request.body.next(limit: configuration.importBytes) {
          try await job.read(chunk)
        }
        let report = try await job.finish()
        let detail: JSON = ["imported": report["imported"], "rejected": report["rejected_count"]]
        try await call.keeper.write { try $0.audit("device.import", detail: detail, by: call.actor) }
        return Response(json: report)
      },
      Route("GET", "/v1/devices/export", .role(.admin), handler: export),
    ]
  }

  @Sendable private func export(_ call: Call) async throws -> Response {
    let format = try call.query("format")["format"]?.choice() ?? Format.csv
    try await call.keeper.write { try $0.audit("device.export", by: call.actor) }
    let headers: Headers = [
      "content-type": format == .csv ? "text/csv; charset=utf-8" : "application/jsonl",
      "content-disposition": "attachment; filename=\"devices.\(format)\"",
    ]
    return Response(headers: headers) { write in
      if format == .csv { try await write(CSVWriter.row(Self.exported)) }
      var after = Int64(0)
      while let piece = try await call.keeper.read(
        .bulk, { [after] in try Self.rows(after: after, as: format, in: $0) })
      {
        try await write(piece.text)
        after = piece.last
      }
    }
  }

  private static func rows(after: Int64, as format: Format, in books: Books) throws -> (text: Bytes, last: Int64)? {
    let devices = try books.devices(after: after, limit: 1000)
    guard let last = devices.last?.id else { return nil }
    let topics = try books.topics(of: after + 1...last)
    var text = Bytes()
    for device in devices {
      guard let token = device.token else { continue }
      let own = topics[device.id] ?? []
      let cells = [
        Token.text(token, of: device.platform), device.app, device.platform.rawValue, device.environment.rawValue,
        device.language ?? "",
        own.joined(separator: ","), "\(device.state)", books.ids.text(.device, device.id),
      ]
      guard format == .jsonl else {
        text += CSVWriter.row(cells)
        continue
      }
      var object = JSON.object(zip(exported, cells).filter { !$1.isEmpty }.map { JSON.Member($0, $1.json) })
      object["topics"] = own.json
      text += object.bytes + [10]
    }
    return (text, last)
  }
}
