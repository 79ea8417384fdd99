import Glibc

extension File {
  private static let bytesPerRead = 65536

  private static var isRunByRoot: Bool { geteuid() == 0 }

  /// Reads a whole file, and refuses one of more than `limit` bytes.
  package static func contents(of path: String, limit: Int = 1 << 20) throws -> Bytes {
    let file = try File(reading: path)
    var bytes = Bytes()
    while true {
      let chunk = try file.read(upTo: bytesPerRead)
      if chunk.isEmpty { return bytes }
      bytes += chunk
      guard bytes.count <= limit else { throw Problem.tooLarge("\(path) is larger than \(limit.grouped) bytes.") }
    }
  }

  /// Renames a finished file. After a crash it is whole, under either its old name or its new one.
  package static func rename(_ path: String, to name: String) throws {
    try File(reading: path).sync()
    guard Glibc.rename(path, name) == 0 else { throw SystemError("Cannot write \(name)") }
    try File(reading: folder(of: name)).sync()
  }

  package static func folder(of path: String) -> String {
    guard let lastSlash = path.lastIndex(of: "/") else { return "." }
    return String(path[...lastSlash])
  }

  package static func remove(_ path: String) { unlink(path) }

  /// Gives a file that root has made to the owner of its folder, such as the user of the service.
  package static func handOver(_ path: String) {
    var folderStatus = stat()
    guard isRunByRoot, stat(folder(of: path), &folderStatus) == 0 else { return }
    _ = chown(path, folderStatus.st_uid, folderStatus.st_gid)
  }

  /// The bytes that can still be written to the disk that holds `path`, or nil if that cannot be told.
  package static func freeBytes(at path: String) -> Int? {
    var disk = statvfs()
    guard statvfs(path, &disk) == 0, disk.f_blocks > 0 else { return nil }
    let blocks = isRunByRoot ? disk.f_bfree : disk.f_bavail
    return Int(clamping: UInt128(blocks) * UInt128(disk.f_frsize))
  }

  package static func isWritable(_ path: String) -> Bool { access(path, W_OK) == 0 }

  package static func exists(_ path: String) -> Bool { access(path, F_OK) == 0 }
}
