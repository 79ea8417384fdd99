import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

/// Alerts as CAP 1.2, and an Atom index of the public ones.
package struct CAPWriter: TransactionScoped {
  package static let indexLimit = 1000
  /// Bytes of an area's name, which each of its polygons repeats.
  private static let descriptionLimit = 500
  /// The language of an alert's main text is not known, and this tag says so.
  private static let unknownLanguage = "und"

  package let transaction: AppTransaction

  package init(transaction: AppTransaction) {
    self.transaction = transaction
  }

  /// The server's address without its scheme. A comma would break the list of references.
  private var sender: String {
    guard let afterScheme = installation.url.cut(at: ":")?.after else { return "tocsin" }
    return String(afterScheme.dropFirst("//".count)).replacing(",", with: "")
  }

  // MARK: The index

  /// The public alerts that have not expired, the cancelled ones too, so that a relay hears of the cancel.
  package func index() throws -> Element {
    let alerts = try transaction.alerts.unexpiredPublic(limit: Self.indexLimit)
    let url = installation.url + "/cap"
    let head = [
      Element("id", url),
      Element("title", "Public alerts of \(sender)"),
      Element("updated", (alerts.map(\.sentAt).max() ?? .epoch).description),
      Element("author", "", [Element("name", sender)]),
      Element("link", attributes: ["href": url, "rel": "self"]),
    ]
    return Element("feed", "", head + alerts.map(entry), attributes: ["xmlns": "http://www.w3.org/2005/Atom"])
  }

  private func entry(for alert: Alert) -> Element {
    let url = "\(installation.url)/cap/\(ids.text(alert.id))"
    let fields = [
      Element("id", "\(url)#\(identifier(of: alert))"),
      Element("title", alert.revision.content.text(for: nil).heading),
      Element("updated", alert.sentAt.precise),
      Element("author", "", [Element("name", alert.latestAuthor)]),
      Element("link", attributes: ["href": url, "type": "application/cap+xml"]),
    ]
    return Element("entry", "", fields)
  }

  // MARK: One message

  package func message(_ alert: Alert) throws -> Element {
    let revision = alert.revision
    let references = try references(of: alert)
    let typeWhileLive = references.isEmpty ? "Alert" : "Update"
    var fields = [
      Element("identifier", identifier(of: alert)),
      Element("sender", sender),
      Element("sent", Self.time(alert.sentAt)),
      Element("status", revision.content.isDrill ? "Exercise" : "Actual"),
      Element("msgType", alert.isCancelled ? "Cancel" : typeWhileLive),
      Element("scope", alert.isPublic ? "Public" : "Restricted"),
    ]
    if !alert.isPublic { fields.append(Element("restriction", "Only for those whom the alert was sent to")) }
    if !references.isEmpty { fields.append(Element("references", references.joined(separator: " "))) }
    if !alert.isWithdrawn {
      let areas = try areas(of: revision.audience)
      for language in [Self.unknownLanguage] + revision.content.translations.keys.sorted() {
        fields.append(Self.info(of: alert, in: language, areas: areas))
      }
    }
    return Element("alert", "", fields, attributes: ["xmlns": "urn:oasis:names:tc:emergency:cap:1.2"])
  }

  /// A cancel without an all-clear is no revision, and still needs an identifier of its own.
  private func identifier(of alert: Alert) -> String {
    let identifier = "\(ids.text(alert.id)).\(alert.revision.number)"
    return alert.isWithdrawn ? identifier + ".end" : identifier
  }

  /// The earlier messages of an alert, each as its sender, its identifier and its time.
  private func references(of alert: Alert) throws -> [String] {
    let last = alert.isWithdrawn ? alert.revision.number : alert.revision.number - 1
    let earlier = try transaction.alerts.revisions(of: alert.id).filter { $0.number <= last }
    return earlier.map { "\(sender),\(ids.text(alert.id)).\($0.number),\(Self.time($0.startsAt))" }
  }

  private static func info(of alert: Alert, in language: String, areas: [Element]) -> Element {
    let revision = alert.revision
    let text = revision.content.text(for: language)
    let urgencyWhileLive = revision.priority.isUrgent ? "Immediate" : "Expected"
    let values: KeyValuePairs<String, String?> = [
      "language": language,
      "category": "Safety",
      "event": text.heading,
      "responseType": revision.content.kind == Content.allClearKind ? "AllClear" : nil,
      "urgency": alert.isCancelled ? "Past" : urgencyWhileLive,
      "severity": severity(of: revision.priority),
      "certainty": "Unknown",
      "expires": time(revision.expiresAt),
      "senderName": alert.latestAuthor,
      "headline": text.title,
      "description": text.body,
      // An alert's body says what to do, and sirens and screens read that from here.
      "instruction": alert.isCancelled ? nil : text.body,
      "web": revision.content.url,
    ]
    let fields = values.compactMap { name, value in value.map { Element(name, $0) } }
    return Element("info", "", fields + areas)
  }

  private static func severity(of priority: Priority) -> String {
    switch priority {
    case .background, .low, .normal: "Minor"
    case .high: "Moderate"
    case .urgent: "Severe"
    case .emergency: "Extreme"
    }
  }

  /// CAP forbids the `Z`.
  private static func time(_ instant: Instant) -> String { instant.description.dropLast() + "-00:00" }

  // MARK: Areas

  /// An alert with no place has an area in words alone.
  private func areas(of audience: Audience) throws -> [Element] {
    guard let shape = audience.shapes.first else {
      let words = audience.topics?.joined(separator: ", ") ?? "The area that \(sender) serves"
      return [Element("area", "", [Element("areaDesc", words)])]
    }
    let area = try transaction.shapes.area(shape)
    let zoneTitles = try audience.zones.map(transaction.zones.titles)?.joined(separator: "; ")
    return Self.areas(area, named: audience.areaName ?? zoneTitles ?? Self.words(for: area))
  }

  private static func words(for area: Area) -> String {
    if area.polygons.isEmpty, area.circles.count == 1, let circle = area.circles.first {
      return "Within \(Int(circle.radius.rounded())) m of \(position(circle.centre))"
    }
    let box = Box(around: area.boxes())
    return "An area between \(decimal(box.south)),\(decimal(box.west)) and \(decimal(box.north)),\(decimal(box.east))"
  }

  /// CAP has no holes, so they are written as the German weather service writes them.
  private static func areas(_ area: Area, named name: String) -> [Element] {
    let description = Element("areaDesc", name.cut(to: descriptionLimit))
    let polygons = area.polygons.map { polygon in
      let holes = polygon.holes.map { Element(pair: "geocode", name: Area.holeScheme, value: outline($0)) }
      return Element("area", "", [description, Element("polygon", outline(polygon.shell))] + holes)
    }
    let circles = area.circles.map { circle in
      let kilometres = circle.radius / 1000
      return Element("area", "", [description, Element("circle", "\(position(circle.centre)) \(decimal(kilometres))")])
    }
    return polygons + circles
  }

  private static func outline(_ ring: Ring) -> String { ring.points.map(position).joined(separator: " ") }

  private static func position(_ point: Coordinate) -> String { "\(decimal(point.lat)),\(decimal(point.lon))" }

  /// With six decimal places, and never an exponent.
  private static func decimal(_ value: Double) -> String {
    let millionths = Int64((abs(value) * 1e6).rounded())
    let sign = value < 0 ? "-" : ""
    return "\(sign)\(millionths / 1_000_000).\((millionths % 1_000_000).padded(to: 6))"
  }
}

extension Alert {
  fileprivate var sentAt: Instant { isWithdrawn ? changedAt : revision.startsAt }
}

extension Area {
  /// The name of the `geocode` in which the German weather service gives a hole of a polygon.
  package static let holeScheme = "EXCLUDE_POLYGON"
}

extension Element {
  /// An element of CAP such as `parameter` or `geocode`.
  package init(pair element: String, name: String, value: String) {
    self.init(element, "", [Element("valueName", name), Element("value", value)])
  }
}
