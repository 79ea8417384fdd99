import TocsinDatabase
import TocsinStore

extension Migration {
  /// A guide's `subject` is a place's public id or the name of a topic.
  static let places = Migration(
    11, "places and guides",
    """
    CREATE TABLE place_kinds (kind TEXT PRIMARY KEY, version TEXT NOT NULL);
    CREATE TABLE places (
      id {serial}, kind TEXT NOT NULL, name TEXT NOT NULL, lat DOUBLE PRECISION NOT NULL, lon DOUBLE PRECISION NOT NULL,
      site TEXT, building TEXT, floor TEXT, category TEXT, served TEXT, reference TEXT, reach DOUBLE PRECISION NOT NULL,
      folded TEXT NOT NULL, details TEXT NOT NULL, outline {bytes});
    CREATE INDEX places_by_kind ON places (kind, id);
    CREATE TABLE guides (
      id {serial}, subject TEXT NOT NULL, language TEXT NOT NULL, level TEXT NOT NULL,
      place_id BIGINT REFERENCES places ON DELETE CASCADE, content TEXT NOT NULL, UNIQUE (subject, language, level));
    CREATE INDEX guides_by_place ON guides (place_id);
    CREATE TABLE guide_files (id {serial}, type TEXT NOT NULL, added_at BIGINT NOT NULL, content {bytes} NOT NULL);
    CREATE TABLE guide_uses (
      file_id BIGINT NOT NULL REFERENCES guide_files, guide_id BIGINT NOT NULL REFERENCES guides ON DELETE CASCADE,
      PRIMARY KEY (file_id, guide_id)) {clustered};
    CREATE INDEX uses_by_guide ON guide_uses (guide_id);
    CREATE TABLE visitors (device_id {key} REFERENCES devices ON DELETE CASCADE, level TEXT NOT NULL);
    CREATE TABLE visits (
      device_id BIGINT NOT NULL REFERENCES visitors ON DELETE CASCADE, place_id BIGINT NOT NULL, at BIGINT NOT NULL,
      PRIMARY KEY (device_id, place_id)) {clustered};
    CREATE INDEX visits_by_time ON visits (at)
    """)

  static let placeSearch = Migration(17, "search of places without any Latin accent") { try $0.refold(table: "places") }

  /// `places` is a JSON list of the ids of those that were added, changed or removed between the two versions.
  static let placeChanges = Migration(
    20, "the latest changes of places",
    """
    CREATE TABLE place_changes (
      id {serial}, kind TEXT NOT NULL, former_version TEXT NOT NULL, version TEXT NOT NULL, places TEXT NOT NULL);
    CREATE INDEX place_changes_by_kind ON place_changes (kind, id);
    CREATE INDEX place_changes_by_version ON place_changes (former_version)
    """)
}
