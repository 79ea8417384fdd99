import TocsinDatabase

extension Migration {
  static let faults = Migration(
    13, "faults of background work, and the last time seen",
    """
    CREATE TABLE faults (
      kind TEXT NOT NULL, name TEXT NOT NULL, subject BIGINT NOT NULL, failures BIGINT NOT NULL, error TEXT NOT NULL,
      retry_at BIGINT NOT NULL, PRIMARY KEY (kind, name, subject));
    INSERT INTO counters VALUES ('last_seen_time', 0);
    CREATE INDEX staff ON people (id) WHERE roles <> ''
    """)
}
