import TocsinDatabase

extension Migration {
  /// The core's own. Numbers are shared with the features', and all are applied in the order of their numbers. A
  /// released migration is never edited, so one of these also makes a table that a plug-in owns: `alert_templates` in 7.
  package static let core: [Migration] = [
    .alerts, .keys, .areas, .people, .console, .outlets, .faults, .repeatOrder, .outgoing, .lists, .access, .reach,
    .authors,
  ]
}
