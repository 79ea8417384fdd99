import Dispatch
import Glibc
import TocsinSupport

/// Owns a connected socket whose calls block. One thread reads and writes it, and any other may `interrupt` that one.
final class LineSocket: Sendable {
  /// The most bytes that one read takes. A line is also cut off at about this length.
  private static let readSize = 16384

  private let descriptor: Int32
  private let unread = Mutex(Bytes())
  private let interruption = DispatchSemaphore(value: 0)

  init(descriptor: Int32) { self.descriptor = descriptor }

  deinit { close(descriptor) }

  /// The next line with its end, or nil once the connection is over.
  func readLine() -> Bytes? {
    unread.withLock { unread in
      while !unread.contains(UInt8(ascii: "\n")), unread.count < Self.readSize {
        guard let piece = receive() else { return nil }
        unread += piece
      }
      let length = unread.firstIndex(of: UInt8(ascii: "\n")).map { $0 + 1 } ?? unread.count
      defer { unread.removeFirst(length) }
      return Bytes(unread.prefix(length))
    }
  }

  private func receive() -> Bytes? {
    var buffer = Bytes(repeating: 0, count: Self.readSize)
    while true {
      let count = recv(descriptor, &buffer, Self.readSize, 0)
      if count > 0 { return Bytes(buffer.prefix(count)) }
      guard count < 0, errno == EINTR else { return nil }
    }
  }

  /// A write that fails shows at the next read, as the end of the connection.
  func write(_ bytes: Bytes) {
    _ = send(descriptor, bytes, bytes.count, Int32(MSG_NOSIGNAL))
  }

  func pause(for seconds: Double) {
    guard seconds > 0, interruption.wait(timeout: .now() + seconds) == .success else { return }
    // Later pauses must end at once too.
    interruption.signal()
  }

  /// Ends the connection, and any read or pause.
  func interrupt() {
    shutdown(descriptor, Int32(SHUT_RDWR))
    interruption.signal()
  }
}
