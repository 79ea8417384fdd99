import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// All devices that have an address, in a file that `DeviceImport` reads back.
enum DeviceExport {
  static let route = Route("GET", "/v1/devices/export", .role(.admin), handler: export)

  private enum Format: String, CaseIterable {
    case csv, jsonl
  }

  private struct Piece {
    let text: Bytes
    let last: Device.ID
  }

  private static let headings = ["token", "app", "platform", "environment", "language", "topics", "state", "id"]
  private static let devicesInPiece = 1000

  private static func export(_ request: RequestContext) async throws -> Response {
    let format = try request.query("format")["format"]?.choice() ?? Format.csv
    try await request.database.write { try $0.audit.record("device.export", by: request.principal) }
    let headers: Headers = [
      "content-type": format == .csv ? "text/csv; charset=utf-8" : "application/jsonl",
      "content-disposition": "attachment; filename=\"devices.\(format)\"",
    ]
    return Response(headers: headers) { write in
      if format == .csv { try await write(CSVWriter.row(headings)) }
      var after = Device.ID.lowest
      while let piece = try await request.database.read(
        .bulk, { [after] in try piece(after: after, as: format, in: $0) })
      {
        try await write(piece.text)
        after = piece.last
      }
    }
  }

  /// Nil at the end.
  private static func piece(after: Device.ID, as format: Format, in transaction: AppTransaction) throws -> Piece? {
    let devices = try transaction.devices.list(after: after, limit: devicesInPiece)
    guard let last = devices.last?.id else { return nil }
    let topicsByDevice = try transaction.topics.names(of: after.next...last)
    var text = Bytes()
    for device in devices {
      guard let address = transaction.installation.addressText(of: device) else { continue }
      let topics = topicsByDevice[device.id] ?? []
      let cells: [String] = [
        address, device.app, device.platform.rawValue, device.environment.rawValue, device.language ?? "",
        topics.joined(separator: ","), device.state.name, transaction.ids.text(device.id),
      ]
      text += format == .csv ? CSVWriter.row(cells) : jsonLine(cells, topics: topics)
    }
    return Piece(text: text, last: last)
  }

  /// The cells that are not empty under their headings, with the topics as a list.
  private static func jsonLine(_ cells: [String], topics: [String]) -> Bytes {
    var object: JSON = [:]
    for (heading, cell) in zip(headings, cells) where !cell.isEmpty {
      object[heading] = cell.json
    }
    object["topics"] = topics.json
    return object.bytes + [UInt8(ascii: "\n")]
  }
}
