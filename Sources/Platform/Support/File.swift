import Glibc

/// An open file, closed with its last reference.
package final class File: Sendable {
  package let path: String
  private let descriptor: Int32

  package static let standardInput = File(path: "standard input", descriptor: STDIN_FILENO)
  package static let standardOutput = File(path: "standard output", descriptor: STDOUT_FILENO)
  package static let standardError = File(path: "standard error", descriptor: STDERR_FILENO)

  private init(path: String, descriptor: Int32) {
    self.path = path
    self.descriptor = descriptor
  }

  package convenience init(reading path: String) throws {
    let descriptor = open(path, O_RDONLY | O_CLOEXEC)
    guard descriptor >= 0 else { throw SystemError("Cannot read \(path)") }
    self.init(path: path, descriptor: descriptor)
  }

  /// Only its owner can read a new file, unless `mode` says otherwise.
  package convenience init(writing path: String, mode: mode_t = 0o600, replacing: Bool = true) throws {
    let ifExisting = replacing ? O_TRUNC : O_EXCL
    let descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | ifExisting, mode)
    guard descriptor >= 0 else { throw SystemError("Cannot write \(path)") }
    self.init(path: path, descriptor: descriptor)
  }

  deinit { close(descriptor) }

  package var isTerminal: Bool { isatty(descriptor) == 1 }

  /// The size in bytes, which is zero for a pipe.
  package var size: Int {
    var status = stat()
    guard fstat(descriptor, &status) == 0 else { return 0 }
    return status.st_size
  }

  /// Takes a lock that lasts until the file is closed. Returns false if someone else holds it.
  package func tryLock() -> Bool { flock(descriptor, LOCK_EX | LOCK_NB) == 0 }

  /// Ends the lock at once. Closing does not, while a program that is being started holds a copy of the descriptor.
  package func unlock() { flock(descriptor, LOCK_UN) }

  /// Returns no bytes at the end of the file.
  package func read(upTo limit: Int) throws -> Bytes {
    try Bytes(unsafeUninitializedCapacity: limit) { buffer, count in
      var result: Int
      repeat {
        result = Glibc.read(descriptor, buffer.baseAddress, limit)
      } while result < 0 && errno == EINTR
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

  /// Writes a log line or a message. It ignores errors, since a full disk or a closed pipe must not stop the program.
  package func print(_ text: String, terminator: String = "\n") {
    try? write((text + terminator).bytes)
  }

  /// Returns once what was written to a file or a folder is on disk.
  package func sync() throws {
    guard fsync(descriptor) == 0 else { throw SystemError("Cannot write \(path)") }
  }
}
