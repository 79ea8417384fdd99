import TocsinDatabase

extension Migration {
  static let messages = Migration(
    10, "messages, contacts and hazards",
    """
    CREATE TABLE relations (
      person_id BIGINT NOT NULL REFERENCES people ON DELETE CASCADE, kind TEXT NOT NULL,
      other_id BIGINT NOT NULL REFERENCES people ON DELETE CASCADE, PRIMARY KEY (person_id, kind, other_id)) {clustered};
    CREATE INDEX relations_by_other ON relations (other_id);
    CREATE TABLE conversations (id {serial}, subject TEXT, last_message BIGINT NOT NULL DEFAULT 0);
    CREATE TABLE participants (
      person_id BIGINT NOT NULL REFERENCES people ON DELETE CASCADE,
      conversation_id BIGINT NOT NULL REFERENCES conversations ON DELETE CASCADE, read_through BIGINT NOT NULL DEFAULT 0,
      deleted_through BIGINT NOT NULL DEFAULT 0, PRIMARY KEY (person_id, conversation_id)) {clustered};
    CREATE INDEX participants_by_conversation ON participants (conversation_id);
    CREATE TABLE messages (
      id {serial}, conversation_id BIGINT NOT NULL REFERENCES conversations ON DELETE CASCADE,
      sender_id BIGINT NOT NULL REFERENCES people ON DELETE CASCADE, text TEXT NOT NULL, lat DOUBLE PRECISION,
      lon DOUBLE PRECISION, at BIGINT NOT NULL, alert_id BIGINT NOT NULL, size BIGINT NOT NULL, type TEXT, attachment {bytes});
    CREATE INDEX messages_in_order ON messages (conversation_id, id);
    CREATE INDEX messages_by_sender ON messages (sender_id, size);
    CREATE TABLE hazards (
      id {serial}, person_id BIGINT NOT NULL REFERENCES people ON DELETE CASCADE, text TEXT NOT NULL,
      lat DOUBLE PRECISION NOT NULL, lon DOUBLE PRECISION NOT NULL, at BIGINT NOT NULL, photo {bytes});
    CREATE INDEX hazards_by_person ON hazards (person_id)
    """)

  static let feedback = Migration(
    36, "feedback for the operator",
    "CREATE TABLE feedback (id {serial}, text TEXT NOT NULL, contact TEXT, details TEXT, at BIGINT NOT NULL)")
}
