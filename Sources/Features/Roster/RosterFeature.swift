import TocsinDatabase
import TocsinFeatureKit
import TocsinModel
import TocsinStore
import TocsinSupport

/// Keeps people in line with the lists of an office, such as a registrar's.
package struct RosterFeature: Feature {
  package static let migrations = [Migration.rosters]

  /// Seconds for which someone who was removed is kept, so that the record of each alert still names them.
  private let retention: Double

  package init(_ settings: Settings) throws(Problem) {
    retention = settings.retention.alerts
  }

  package var routes: [Route] { RosterRoutes.all }

  package var observers: [Observer] {
    [
      Observer(of: UsesWanted.self) { _, transaction in try transaction.rosters.hasAny() ? ["roster"] : [] },
      Observer(of: AddressVerified.self) { event, transaction in try transaction.enrolment.join(event.person) },
      Observer(of: PeopleMerging.self) { event, transaction in
        try transaction.rosters.moveMemberships(from: event.former, to: event.person)
        try transaction.enrolment.refresh(event.person)
      },
      Observer(of: PersonExportWanted.self) { event, transaction in
        ["rosters": .list(try transaction.rosters.memberships(of: event.person))]
      },
    ]
  }

  package var pruners: [Pruner] {
    [
      Pruner("uploaded rosters") { try $0.rosterUploads.prune() },
      Pruner("people who have left") { try $0.enrolment.forgetLeavers(before: $0.now - retention) },
    ]
  }
}

extension Migration {
  /// `entry` is a `Listing`. In `roster_rows` it is NULL for a row that was rejected.
  fileprivate static let rosters = Migration(
    27, "rosters",
    """
    CREATE TABLE rosters (source TEXT PRIMARY KEY, imported_at BIGINT NOT NULL);
    CREATE TABLE roster_members (
      source TEXT NOT NULL, external_id TEXT NOT NULL, person_id BIGINT NOT NULL REFERENCES people ON DELETE CASCADE,
      entry TEXT NOT NULL, PRIMARY KEY (source, external_id));
    CREATE INDEX members_by_person ON roster_members (person_id);
    CREATE TABLE roster_leavers (person_id {key} REFERENCES people ON DELETE CASCADE, left_at BIGINT NOT NULL);
    CREATE INDEX leavers_by_time ON roster_leavers (left_at);

    CREATE TABLE roster_uploads (id {serial}, expires_at BIGINT NOT NULL);
    CREATE TABLE roster_rows (
      upload_id BIGINT NOT NULL, external_id TEXT NOT NULL, line BIGINT NOT NULL, entry TEXT,
      PRIMARY KEY (upload_id, external_id));
    CREATE INDEX rows_in_order ON roster_rows (upload_id, line)
    """)
}
