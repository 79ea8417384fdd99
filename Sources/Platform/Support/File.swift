import Glibc

/// A failed system call, in words.
package struct SystemError: Error, CustomStringConvertible {
  package let code: Int32
  package let description: String

  package init(_ action: String, code: Int32 = errno) {
    self.code = code
    description = "\(action): \(String(cString: strerror(code)))"
  }
}

/// An open file, closed with its last reference.
package final class File: Sendable {
  package let path: String
  private let descriptor: Int32

  package static let standardInput = File(path: "standard input", descriptor: 0)
  package static let standardOutput = File(path: "standard output", descriptor: 1)
  package static let standardError = File(path: "standard error", descriptor: 2)

  private init(path: String, descriptor: Int32) { (self.path, self.descriptor) = (path, descriptor) }

  package convenience init(reading path: String) throws {
    let descriptor = open(path, O_RDONLY | O_CLOEXEC)
    guard descriptor >= 0 else { throw SystemError("Cannot read \(path)") }
    self.init(path: path, descriptor: descriptor)
  }

  /// A new file is for its owner's eyes only, unless `mode` says otherwise.
  package convenience init(writing path: String, mode: mode_t = 0o600, replacing: Bool = true) throws {
    let descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | (replacing ? O_TRUNC : O_EXCL), mode)
    guard descriptor >= 0 else { throw SystemError("Cannot write \(path)") }
    self.init(path: path, descriptor: descriptor)
  }

  deinit { close(descriptor) }

  package var isTerminal: Bool { isatty(descriptor) == 1 }

  /// Zero for a pipe.
  package var size: Int {
    var facts = stat()
    return fstat(descriptor, &facts) == 0 ? facts.st_size : 0
  }

  /// Takes a lock that lasts until the file is closed. False if someone else holds it.
  package func tryLock() -> Bool { flock(descriptor, LOCK_EX | LOCK_NB) == 0 }

  /// Empty at the end of the file.
  package func read(upTo limit: Int) throws -> Bytes {
    try Bytes(unsafeUninitializedCapacity: limit) { buffer, count in
      var result: Int
      repeat { result = Glibc.read(descriptor, buffer.baseAddress, limit) } while result < 0 && errno == EINTR
      guard result >= 0 else { throw SystemError("Cannot read \(path)") }
      count = result
    }
  }

  package func write(_ bytes: Bytes) throws {
    var rest = bytes[...]
    while !rest.isEmpty {
      let written = rest.withUnsafeBytes { Glibc.write(descriptor, $0.baseAddress, $0.count) }
      guard written >= 0 || errno == EINTR else { throw SystemError("Cannot write \(path)") }
      rest.removeFirst(max(0, written))
    }
  }

  /// For logs and messages, where a full disk or a closed pipe must not stop the program.
  package func print(_ text: String, terminator: String = "\n") { try? write((text + terminator).bytes) }

  package static func contents(of path: String, limit: Int = 1 << 20) throws -> Bytes {
    let file = try File(reading: path)
    var bytes = Bytes()
    while case let chunk = try file.read(upTo: 65536), !chunk.isEmpty {
      bytes += chunk
      guard bytes.count <= limit else { throw Problem.tooLarge("\(path) is larger than \(limit.grouped) bytes.") }
    }
    return bytes
  }

  /// Returns once what was written to a file or a folder is on disk.
  package func sync() throws { guard fsync(descriptor) == 0 else { throw SystemError("Cannot write \(path)") } }

  /// Gives a whole file its name, so that a crash leaves it under one of the two.
  package static func rename(_ path: String, to name: String) throws {
    try File(reading: path).sync()
    guard Glibc.rename(path, name) == 0 else { throw SystemError("Cannot write \(name)") }
    try File(reading: folder(of: name)).sync()
  }

  package static func folder(of path: String) -> String { path.lastIndex(of: "/").map { String(path[...$0]) } ?? "." }

  package static func remove(_ path: String) { unlink(path) }

  /// Gives a file that root has made to the owner of its folder, such as the user of the service.
  package static func handOver(_ path: String) {
    var facts = stat()
    if geteuid() == 0, stat(folder(of: path), &facts) == 0 { _ = chown(path, facts.st_uid, facts.st_gid) }
  }

  /// The bytes that can still be written to the disk that holds `path`, or nil if that cannot be told.
  package static func freeBytes(at path: String) -> Int? {
    var disk = statvfs()
    guard statvfs(path, &disk) == 0, disk.f_blocks > 0 else { return nil }
    let blocks = geteuid() == 0 ? disk.f_bfree : disk.f_bavail
    return Int(clamping: UInt128(blocks) * UInt128(disk.f_frsize))
  }

  package static func isWritable(_ path: String) -> Bool { access(path, W_OK) == 0 }

  package static func exists(_ path: String) -> Bool { access(path, F_OK) == 0 }
}
