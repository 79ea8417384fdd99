import TocsinDatabase

extension Migration {
  /// A factor is in force once `people.has_second_factor` says so.
  static let secondFactors = Migration(
    22, "second factors",
    """
    CREATE TABLE second_factors (person_id {key} REFERENCES people ON DELETE CASCADE, secret {bytes} NOT NULL);
    CREATE TABLE recovery_codes (
      person_id BIGINT NOT NULL REFERENCES people ON DELETE CASCADE, hash {bytes} NOT NULL,
      PRIMARY KEY (person_id, hash)) {clustered}
    """)
}
