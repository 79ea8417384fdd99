import Glibc
import TocsinSupport

/// Wakes the other nodes of a PostgreSQL database, and is woken by them, with `LISTEN` and `NOTIFY`.
///
/// It has a connection of its own, because a `NOTIFY` inside a transaction makes all such commits wait for each other.
/// A notification carries no data, and one that is lost is made up for by polling.
package final class ClusterNotifier: Sendable {
  /// The microseconds from one `NOTIFY` to the next. Calls of `ring` in between become one.
  private static let pauseAfterNotifying: UInt32 = 5000
  /// The microseconds until the next try to reach the database.
  private static let pauseAfterFailure: UInt32 = 250_000
  /// The thread reads this many bytes of wake-ups at a time, which is more than can gather.
  private static let wakeUpBufferSize = 64

  // A byte that is written to one end of this pair of sockets wakes the thread, which waits on the other.
  private let wakeUpWriter: Int32
  private let wakeUpReader: Int32
  private let needsToNotify = Atomic(false)
  private let isClosed = Atomic(false)
  private let thread = Mutex<SystemThread?>(nil)

  /// Returns nil for SQLite, which has one node.
  /// - Parameter heard: Is called on the notifier's thread when another node has rung, and after each connect.
  package init?(_ location: DatabaseLocation, heard: @escaping @Sendable () -> Void) throws {
    guard case .postgres(let url) = location else { return nil }
    var ends: [Int32] = [0, 0]
    let kind = SOCK_STREAM.rawValue | SOCK_NONBLOCK.rawValue | SOCK_CLOEXEC.rawValue
    guard socketpair(AF_UNIX, Int32(kind), 0, &ends) == 0 else {
      throw DatabaseError.unavailable("No file descriptor is left")
    }
    wakeUpWriter = ends[0]
    wakeUpReader = ends[1]
    let started = try SystemThread(name: "bell") { [self] in
      while !isClosed.load(ordering: .acquiring) {
        do {
          try listen(on: PostgresConnection(url: url), heard: heard)
        } catch {
          usleep(Self.pauseAfterFailure)
        }
      }
    }
    thread.withLock { $0 = started }
  }

  deinit {
    Glibc.close(wakeUpWriter)
    Glibc.close(wakeUpReader)
  }

  /// Wakes the other nodes soon. It does not wait.
  package func ring() {
    let wasAskedAlready = needsToNotify.exchange(true, ordering: .acquiringAndReleasing)
    if !wasAskedAlready { wakeThread() }
  }

  package func close() async {
    isClosed.store(true, ordering: .releasing)
    wakeThread()
    let running = thread.withLock { $0.take() }
    await running?.join()
  }

  private func wakeThread() { write(wakeUpWriter, "!", 1) }

  private func listen(on connection: PostgresConnection, heard: () -> Void) throws {
    try connection.script("SET synchronous_commit = off; LISTEN tocsin")
    heard()
    var sockets = [connection.socket, wakeUpReader].map { pollfd(fd: $0, events: Int16(POLLIN), revents: 0) }
    var wakeUps = Bytes(repeating: 0, count: Self.wakeUpBufferSize)
    let noTimeout: Int32 = -1
    while true {
      read(wakeUpReader, &wakeUps, wakeUps.count)
      guard !isClosed.load(ordering: .acquiring) else { return }
      let isNotifying = needsToNotify.exchange(false, ordering: .acquiringAndReleasing)
      if isNotifying { try connection.script("NOTIFY tocsin") }
      if try connection.wasNotifiedByOthers() { heard() }
      if isNotifying { usleep(Self.pauseAfterNotifying) }
      poll(&sockets, nfds_t(sockets.count), noTimeout)
    }
  }
}
