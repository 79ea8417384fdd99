/// The part of an installation to which a key or a person is confined. At least one member is set.
package struct AccessScope: Sendable, Equatable {
  /// Every audience is narrowed to these apps.
  package var apps: [String]?
  /// An audience must stay within these topics, or within `zones`.
  package var topics: [String]?
  package var zones: [ZoneName]?

  package init(apps: [String]? = nil, topics: [String]? = nil, zones: [ZoneName]? = nil) {
    self.apps = apps
    self.topics = topics
    self.zones = zones
  }

  /// Whether it leaves every audience open, so long as that stays within `apps`.
  package var namesOnlyApps: Bool { topics == nil && zones == nil }

  package func includes(app: String) -> Bool { apps?.contains(app) ?? true }
}
