import Foundation

/// A folder of small files of JSON. Each is written whole or not at all, so an app and its extensions can share them.
struct PrivateFolder: Sendable {
  private static let fileExtension = "json"

  let url: URL

  func subfolder(_ name: String) -> PrivateFolder {
    PrivateFolder(url: url.appendingPathComponent(name, isDirectory: true))
  }

  /// In alphabetical order.
  func names() -> [String] {
    let files = (try? FileManager.default.contentsOfDirectory(at: url, includingPropertiesForKeys: nil)) ?? []
    return files.filter { $0.pathExtension == Self.fileExtension }.map { $0.deletingPathExtension().lastPathComponent }
      .sorted()
  }

  /// Nil if the file is missing or damaged.
  /// - Throws: If it cannot be read now, as before an iPhone's first unlock.
  func read<Value: Decodable>(_ name: String, as type: Value.Type = Value.self) throws -> Value? {
    let contents: Data
    do {
      contents = try Data(contentsOf: file(name))
    } catch let error as CocoaError where error.code == .fileReadNoSuchFile {
      return nil
    }
    return try? JSONDecoder().decode(type, from: contents)
  }

  func write(_ value: some Encodable, as name: String) throws {
    try create()
    try JSONEncoder().encode(value).write(to: file(name), options: .atomic)
  }

  func remove(_ name: String) {
    try? FileManager.default.removeItem(at: file(name))
  }

  private func file(_ name: String) -> URL {
    url.appendingPathComponent(name).appendingPathExtension(Self.fileExtension)
  }

  private func create() throws {
    let ownerOnly = 0o700
    try FileManager.default.createDirectory(
      at: url, withIntermediateDirectories: true, attributes: [.posixPermissions: ownerOnly])
    #if canImport(Darwin)
      // A second phone that is restored from a backup would take the first one's place, and its alerts.
      var values = URLResourceValues()
      values.isExcludedFromBackup = true
      var folder = url
      try folder.setResourceValues(values)
    #endif
  }
}
