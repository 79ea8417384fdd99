import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// All alerts with their counts, newest first, as a spreadsheet.
enum AlertExport {
  static let route = Route("GET", "/v1/alerts/export", .scoped(.publisher), handler: export)

  private static let headings = [
    "id", "send_at", "priority", "state", "drill", "author", "title", "body", "targeted", "accepted", "failed",
    "expired", "cancelled", "acknowledged", "first_title", "first_body", "first_author",
  ]
  /// Without the byte order mark, spreadsheets garble accents.
  private static let byteOrderMark = "\u{FEFF}"
  private static let alertsInPiece = 200

  private static func export(_ request: RequestContext) async throws -> Response {
    let headers: Headers = [
      "content-type": "text/csv; charset=utf-8", "content-disposition": "attachment; filename=\"alerts.csv\"",
    ]
    return Response(headers: headers) { write in
      try await write(byteOrderMark.bytes + CSVWriter.row(headings))
      var next: Alert.ID? = .highest
      while let before = next {
        let rows = try await request.database.read(.bulk) {
          try Self.rows(before: before, for: request.principal, in: $0)
        }
        if !rows.items.isEmpty { try await write(Bytes(rows.items.joined())) }
        next = rows.next
      }
    }
  }

  private static func rows(before: Alert.ID, for reader: Principal, in transaction: AppTransaction) throws
    -> Slice<Bytes, Alert.ID>
  {
    let alerts = try transaction.rights(of: reader).readableAlerts(before: before, limit: alertsInPiece)
    return Slice(items: try alerts.items.map { CSVWriter.row(try cells(of: $0, in: transaction)) }, next: alerts.next)
  }

  /// In the order of `headings`.
  private static func cells(of alert: Alert, in transaction: AppTransaction) throws -> [String] {
    let content = alert.revision.content
    let counts = alert.revision.counts
    let facts: [String] = [
      transaction.ids.text(alert.id), alert.startsAt.description, String(alert.revision.priority.rawValue),
      alert.state(at: transaction.now).rawValue, String(content.isDrill), alert.latestAuthor, content.main.title ?? "",
      content.main.flattened.body,
    ]
    let numbers = [
      counts.targeted, counts.accepted, counts.failed, counts.expired, counts.cancelled, alert.acknowledged,
    ]
    let first = try transaction.history(of: alert).first()
    let opening = [first.content.main.title ?? "", first.content.main.flattened.body, first.author ?? alert.author]
    return facts + numbers.map(\.description) + opening
  }
}
