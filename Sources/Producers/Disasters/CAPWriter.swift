import Alerts
import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinSupport

/// Public alerts as CAP 1.2, and an Atom index of them.
struct CAPWriter {
  let books: Books
  /// The address that people use, without a final slash.
  let base: String

  private var sender: String {
    base.cut(at: ":").map { String($0.after.dropFirst(2)) }?.replacing(",", with: "") ?? "tocsin"
  }

  /// A cancel without an all-clear is no revision, and still needs an identifier of its own.
  private func identifier(_ alert: Alert) -> String {
    "\(books.ids.text(.alert, alert.id)).\(alert.revision.number)\(isWithdrawn(alert) ? ".end" : "")"
  }

  private func isWithdrawn(_ alert: Alert) -> Bool { alert.isCancelled && alert.revision.scope != .reached }

  private func sent(_ alert: Alert) -> Instant { isWithdrawn(alert) ? alert.changedAt : alert.revision.startsAt }

  /// CAP forbids the `Z`.
  private func time(_ instant: Instant) -> String { instant.description.dropLast() + "-00:00" }

  func message(_ alert: Alert) throws -> Element {
    let revision = alert.revision
    let earlier = try books.db.all(
      """
      SELECT number, starts_at FROM revisions WHERE alert_id = \(alert.id)
      AND number < \(revision.number + (isWithdrawn(alert) ? 1 : 0)) ORDER BY number
      """
    ) { "\(sender),\(books.ids.text(.alert, alert.id)).\($0.int(0)),\(time($0.instant(1)))" }
    let head = [
      Element("identifier", identifier(alert)), Element("sender", sender), Element("sent", time(sent(alert))),
      Element("status", revision.content.isDrill ? "Exercise" : "Actual"),
      Element("msgType", alert.isCancelled ? "Cancel" : earlier.isEmpty ? "Alert" : "Update"),
      Element("scope", "Public"),
    ]
    let references = earlier.isEmpty ? [] : [Element("references", earlier.joined(separator: " "))]
    let areas = try revision.audience.shapes.first.map(books.area).map(self.areas) ?? []
    // The main text's language is not known, and "und" says so.
    let infos =
      isWithdrawn(alert)
      ? [] : (["und"] + revision.content.translations.keys.sorted()).map { info(alert, in: $0, areas: areas) }
    return Element(
      "alert", "", head + references + infos, attributes: ["xmlns": "urn:oasis:names:tc:emergency:cap:1.2"])
  }

  private func info(_ alert: Alert, in language: String, areas: [Element]) -> Element {
    let (revision, text) = (alert.revision, alert.revision.content.text(for: language))
    let fields: [(String, String?)] = [
      ("language", language), ("category", "Safety"), ("event", text.title ?? text.body.cut(to: 100)),
      ("responseType", alert.isCancelled ? "AllClear" : nil),
      ("urgency", alert.isCancelled ? "Past" : revision.priority.isUrgent ? "Immediate" : "Expected"),
      ("severity", ["Minor", "Minor", "Minor", "Moderate", "Severe", "Extreme"][revision.priority.rawValue]),
      ("certainty", "Unknown"), ("expires", time(revision.expiresAt)), ("senderName", alert.author),
      ("headline", text.title),
      ("description", text.body),
    ]
    return Element("info", "", fields.compactMap { name, value in value.map { Element(name, $0) } } + areas)
  }

  /// CAP has no holes, so they are written as the German weather service writes them.
  private func areas(_ area: Area) -> [Element] {
    func decimal(_ value: Double) -> String {
      let millionths = Int64((abs(value) * 1e6).rounded())
      return "\(value < 0 ? "-" : "")\(millionths / 1_000_000).\((millionths % 1_000_000).padded(to: 6))"
    }
    func pair(_ point: Coordinate) -> String { "\(decimal(point.lat)),\(decimal(point.lon))" }
    func outline(_ ring: Ring) -> String { ring.points.map(pair).joined(separator: " ") }
    let shapes =
      area.polygons.map { polygon in
        [Element("polygon", outline(polygon.shell))]
          + polygon.holes.map {
            Element("geocode", "", [Element("valueName", "EXCLUDE_POLYGON"), Element("value", outline($0))])
          }
      } + area.circles.map { [Element("circle", "\(pair($0.centre)) \(decimal($0.radius / 1000))")] }
    return shapes.map { Element("area", "", [Element("areaDesc", "Affected area")] + $0) }
  }

  /// The public alerts that have not expired, the cancelled ones too, so that a relay hears of the cancel.
  func index() throws -> Element {
    let alerts = try books.unexpiredPublicAlerts(limit: 1000)
    let entries = alerts.map { alert in
      let (url, text) = ("\(base)/cap/\(books.ids.text(.alert, alert.id))", alert.revision.content.text(for: nil))
      let fields = [
        Element("id", "\(url)#\(identifier(alert))"), Element("title", text.title ?? text.body.cut(to: 100)),
        Element("updated", sent(alert).precise), Element("author", "", [Element("name", alert.author)]),
        Element("link", attributes: ["href": url, "type": "application/cap+xml"]),
      ]
      return Element("entry", "", fields)
    }
    let head = [
      Element("id", base + "/cap"), Element("title", "Public alerts of \(sender)"),
      Element("updated", (alerts.map(sent).max() ?? .epoch).description),
      Element("author", "", [Element("name", sender)]),
      Element("link", attributes: ["href": base + "/cap", "rel": "self"]),
    ]
    return Element("feed", "", head + entries, attributes: ["xmlns": "http://www.w3.org/2005/Atom"])
  }
}
