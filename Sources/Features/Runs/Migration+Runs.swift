import TocsinDatabase

extension Migration {
  static let runs = Migration(
    12, "runs",
    """
    CREATE TABLE runners (person_id {key} REFERENCES people ON DELETE CASCADE, weight DOUBLE PRECISION, sex TEXT);
    CREATE TABLE runs (
      id {serial}, person_id BIGINT NOT NULL REFERENCES people ON DELETE CASCADE, state TEXT NOT NULL, name TEXT,
      description TEXT, started_at BIGINT, burn DOUBLE PRECISION NOT NULL, meter TEXT NOT NULL, watch TEXT NOT NULL,
      distance DOUBLE PRECISION NOT NULL, duration DOUBLE PRECISION, ascent DOUBLE PRECISION NOT NULL, best_split DOUBLE PRECISION);
    CREATE INDEX runs_by_person ON runs (person_id, id);
    CREATE UNIQUE INDEX one_run_at_a_time ON runs (person_id) WHERE state <> 'finished';
    CREATE TABLE run_points (
      run_id BIGINT NOT NULL REFERENCES runs ON DELETE CASCADE, through BIGINT NOT NULL, points TEXT NOT NULL,
      PRIMARY KEY (run_id, through))
    """)

  static let runContacts = Migration(
    25, "who has agreed to be a runner's contact",
    """
    CREATE TABLE run_contacts (
      contact_id BIGINT NOT NULL REFERENCES people ON DELETE CASCADE,
      runner_id BIGINT NOT NULL REFERENCES people ON DELETE CASCADE, has_agreed BIGINT NOT NULL, asked_at BIGINT NOT NULL,
      PRIMARY KEY (contact_id, runner_id)) {clustered};
    CREATE INDEX contacts_by_runner ON run_contacts (runner_id)
    """)
}
