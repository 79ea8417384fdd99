import TocsinDatabase
import TocsinGeo
import TocsinModel
import TocsinSupport

/// One row of a file of devices. It is a fraction of a `Registration`'s size, since an import holds very many.
package struct ImportedDevice: Sendable {
  /// What most rows of a large file do not have.
  fileprivate final class Extras: Sendable {
    let topics: [String]
    let location: Fix?

    init(topics: [String], location: Fix?) {
      self.topics = topics
      self.location = location
    }
  }

  /// The columns of `devices` in which rows can differ, beside the token.
  fileprivate struct Columns: Hashable {
    let channel: Channel.ID
    let state: Device.State
    let language: String?
  }

  package let token: Bytes?
  fileprivate let columns: Columns
  fileprivate let extras: Extras?

  package init(_ registration: Registration) {
    token = registration.token
    columns = Columns(channel: registration.channel.id, state: registration.state, language: registration.language)
    let hasExtras = registration.topics != nil || registration.location != nil
    extras = hasExtras ? Extras(topics: registration.topics ?? [], location: registration.location) : nil
  }
}

/// Adds devices in bulk.
extension DeviceStore {
  /// Tokens in one statement.
  static let tokensAtOnce = 250

  /// Does for each row what `importDevice` does, with one statement for many new ones.
  package func importDevices(_ rows: ArraySlice<ImportedDevice>) throws {
    for part in Array(rows).chunks(of: Self.tokensAtOnce) {
      let tokens = part.compactMap(\.token)
      var seen = Set(try sql.values("SELECT token FROM devices WHERE token IN \(list: tokens)", as: Bytes.self))
      var new: [ImportedDevice] = []
      var others: [ImportedDevice] = []
      for row in part {
        if let token = row.token, seen.insert(token).inserted { new.append(row) } else { others.append(row) }
      }
      for (columns, alike) in Dictionary(grouping: new, by: \.columns) {
        try insert(alike, with: columns)
      }
      for row in others {
        try importOne(row)
      }
    }
  }

  package func importOne(_ row: ImportedDevice) throws {
    guard let channel = installation.channels.first(where: { $0.id == row.columns.channel }) else { return }
    var registration = Registration(channel: channel, token: row.token)
    registration.state = row.columns.state
    registration.language = row.columns.language
    registration.topics = row.extras?.topics
    registration.location = row.extras?.location
    try importDevice(registration)
  }

  /// - Parameter rows: Each has a token that no device has.
  private func insert(_ rows: [ImportedDevice], with columns: ImportedDevice.Columns) throws {
    let insert: SQL = """
      INSERT INTO devices (channel_id, state, token, language, registered_at, is_stranger)
      SELECT \(columns.channel), \(columns.state), column1, CAST(\(columns.language) AS TEXT), \(now), 0
      FROM (VALUES \(rows: rows.compactMap(\.token))) AS tokens
      """
    guard rows.contains(where: { $0.extras != nil }) else {
      try sql.run(insert)
      return
    }
    var idsByToken: [Bytes?: Device.ID] = [:]
    try sql.each("\(insert) RETURNING id, token") { row in idsByToken[try row["token"]] = try row["id"] }
    for row in rows {
      guard let extras = row.extras, let id = idsByToken[row.token] else { continue }
      try transaction.topics.add(extras.topics, to: id)
      try transaction.positions.place(id, at: extras.location)
    }
  }
}
