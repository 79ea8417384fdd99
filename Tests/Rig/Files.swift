import FoundationEssentials

let projectRoot = URL(filePath: #filePath).deletingLastPathComponent().appending(path: "../..").standardized.path

func text(ofFile path: String) throws -> String { try File.contents(of: path, limit: 1 << 30).text }

func files(under folder: String) throws -> [String] {
  try FileManager.default.subpathsOfDirectory(atPath: folder).filter { $0.contains(".") }.sorted()
}

/// A temporary folder that goes with its last reference.
final class Scratch: Sendable {
  let path = FileManager.default.temporaryDirectory.appending(path: "tocsin-test-\(Bytes.random(8).hex)").path
  /// The databases that go with the folder.
  let databases = Shared<[PostgresDatabase]>([])

  init() throws { try FileManager.default.createDirectory(atPath: path, withIntermediateDirectories: true) }

  deinit { try? FileManager.default.removeItem(atPath: path) }

  /// - Returns: The file's path.
  @discardableResult func write(_ name: String, _ bytes: Bytes) throws -> String {
    let file = "\(path)/\(name)"
    try File(writing: file).write(bytes)
    return file
  }
}
