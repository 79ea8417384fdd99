import TocsinGeo
import TocsinModel
import TocsinSupport

/// Which audiences lie within one scope.
struct ScopeRule: TransactionScoped {
  /// Metres by which an area may stand out of its zones, so that one drawn along their border is inside.
  private static let borderTolerance = 5.0

  let transaction: AppTransaction
  let scope: AccessScope

  /// Whether the audience can reach nobody beyond the scope, as it is.
  func contains(_ audience: Audience) -> Bool {
    let apps = audience.apps ?? installation.apps
    return apps.allSatisfy(scope.includes) && (scope.namesOnlyApps || staysInTopicsOrZones(audience))
  }

  /// Narrows an audience to the scope's apps. One that could reach beyond its topics and zones is refused, since the
  /// sender would otherwise believe that those beyond have been told.
  func confine(_ wanted: Audience) throws -> Audience {
    var audience = wanted
    if let ownApps = scope.apps {
      let apps = (wanted.apps ?? ownApps).filter(ownApps.contains)
      guard !apps.isEmpty else { throw refusal }
      audience.apps = apps
    }
    if contains(audience) { return audience }
    guard wanted.zones == nil, !wanted.includesDoubtful, let shape = wanted.area,
      let zones = try zones(around: transaction.shapes.area(shape))
    else { throw refusal }
    // Only some points of the area were tried, so the zones also become a part of the audience.
    audience.zones = zones
    return audience
  }

  private func staysInTopicsOrZones(_ audience: Audience) -> Bool {
    if let own = scope.topics, let topics = audience.topics, topics.allSatisfy(own.contains) { return true }
    guard let own = scope.zones, let zones = audience.zones, !audience.includesDoubtful else { return false }
    return zones.allSatisfy(own.contains)
  }

  /// The scope's zones that an area touches. Nil if a part of its outline is outside them all.
  private func zones(around area: Area) throws -> [ZoneName]? {
    var touched: [(name: ZoneName, area: Area)] = []
    for name in scope.zones ?? [] {
      if let zone = try transaction.zones.area(of: name), zone.touches(area) { touched.append((name, zone)) }
    }
    let allowed = Area(uniting: touched.map(\.area))
    let isInside = area.outlineSample.allSatisfy { allowed.touches($0, within: Self.borderTolerance) }
    return isInside && !touched.isEmpty ? touched.map(\.name) : nil
  }

  private var refusal: Problem {
    let namesShown = 10
    func named(_ kind: String, _ names: [String]?) -> String? {
      guard let names else { return nil }
      let more = names.count > namesShown ? " and \(names.count - namesShown) more" : ""
      return "the \(kind) " + names.prefix(namesShown).joined(separator: ", ") + more
    }
    let places = [named("topics", scope.topics), named("zones", scope.zones?.map(\.description))].compactMap { $0 }
    let parts = [places.joined(separator: " or ").nonEmpty, named("apps", scope.apps)].compactMap { $0 }
    let hint = scope.zones == nil ? "" : " An area must lie inside your zones, without `unlocated` or `stale`."
    return .outOfScope("The audience reaches beyond your scope, which is \(parts.joined(separator: ", in ")).\(hint)")
  }
}

extension Problem {
  package static func outOfScope(_ detail: String) -> Problem { .forbidden(detail, code: "out_of_scope") }
}

extension Grant {
  package func checkIncludes(app: String) throws(Problem) {
    guard scope?.includes(app: app) == false else { return }
    throw .outOfScope("The app \(app.quoted) is outside your scope.")
  }
}
