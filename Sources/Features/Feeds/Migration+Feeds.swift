import TocsinDatabase

extension Migration {
  /// An event is all the messages that share a name, and the alerts that they raised.
  static let feeds = Migration(
    4, "events, feeds and news",
    """
    INSERT INTO counters VALUES ('events', 0);
    CREATE TABLE events (
      id {serial}, state TEXT NOT NULL, summary TEXT NOT NULL, expires_at BIGINT NOT NULL, lacks_zones BIGINT NOT NULL DEFAULT 0,
      placed {bytes}, quake_at BIGINT, quake_lat DOUBLE PRECISION, quake_lon DOUBLE PRECISION, quake_source TEXT);
    CREATE INDEX events_by_state ON events (state, id);
    CREATE INDEX events_by_expiry ON events (expires_at);
    CREATE INDEX quakes ON events (quake_at) WHERE quake_at IS NOT NULL;
    CREATE TABLE event_names (name TEXT PRIMARY KEY, event_id BIGINT NOT NULL REFERENCES events ON DELETE CASCADE);
    CREATE INDEX names_by_event ON event_names (event_id);
    CREATE TABLE bulletins (
      id {serial}, event_id BIGINT NOT NULL REFERENCES events ON DELETE CASCADE, digest TEXT NOT NULL UNIQUE, body TEXT);
    CREATE INDEX bulletins_by_event ON bulletins (event_id);
    CREATE TABLE event_alerts (
      alert_id {key} REFERENCES alerts ON DELETE CASCADE, event_id BIGINT NOT NULL REFERENCES events ON DELETE CASCADE,
      label TEXT NOT NULL, instructions TEXT NOT NULL, is_retired BIGINT NOT NULL);
    CREATE INDEX alerts_by_event ON event_alerts (event_id);

    CREATE TABLE feeds (
      name TEXT PRIMARY KEY, due_at BIGINT NOT NULL, setup TEXT, etag TEXT, last_modified TEXT, succeeded_at BIGINT,
      failures BIGINT NOT NULL DEFAULT 0, error TEXT);
    CREATE TABLE feed_links (feed TEXT NOT NULL, digest TEXT NOT NULL, PRIMARY KEY (feed, digest)) {clustered};
    CREATE TABLE news (
      id {serial}, feed TEXT NOT NULL, name TEXT NOT NULL, title TEXT NOT NULL, summary TEXT NOT NULL, link TEXT,
      published_at BIGINT NOT NULL, UNIQUE (feed, name));
    CREATE INDEX news_by_time ON news (published_at, id)
    """)

  static let posters = Migration(
    24, "who has posted an official message", "ALTER TABLE bulletins ADD COLUMN poster TEXT")

  /// Several events can belong to one incident.
  static let incidents = Migration(
    35, "the incidents of official events",
    """
    CREATE TABLE event_incidents (
      name TEXT NOT NULL, event_id BIGINT NOT NULL REFERENCES events ON DELETE CASCADE, PRIMARY KEY (name, event_id));
    CREATE INDEX incidents_by_event ON event_incidents (event_id)
    """)
}
