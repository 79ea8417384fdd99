import Glibc
import TocsinSupport

/// Wakes the other nodes of a PostgreSQL database, and is woken by them, with `LISTEN` and `NOTIFY`.
///
/// It has a connection of its own, because a `NOTIFY` inside a transaction makes all such commits wait for each other.
/// A ring says only "look", and one that is lost is made up for by polling.
package final class ClusterNotifier: Sendable {
  /// Microseconds from one `NOTIFY` to the next. Rings in between become one.
  private static let spacing: UInt32 = 5000

  private let (inlet, outlet): (Int32, Int32)
  private let isRinging = Atomic(false), isClosed = Atomic(false)
  private let thread = Mutex<SystemThread?>(nil)

  /// Nil for SQLite, which has one node. `heard` is called on the bell's thread, and also after each connect.
  package init?(_ location: DatabaseLocation, heard: @escaping @Sendable () -> Void) throws {
    guard case .postgres(let url) = location else { return nil }
    var ends: [Int32] = [0, 0]
    let kind = SOCK_STREAM.rawValue | SOCK_NONBLOCK.rawValue | SOCK_CLOEXEC.rawValue
    guard socketpair(AF_UNIX, Int32(kind), 0, &ends) == 0 else {
      throw DatabaseError.unavailable("No file descriptor is left")
    }
    (inlet, outlet) = (ends[0], ends[1])
    let started = try SystemThread(name: "bell") { [self] in
      while !isClosed.load(ordering: .acquiring) {
        do { try listen(on: PostgresConnection(url: url), heard) } catch { usleep(250_000) }
      }
    }
    thread.withLock { $0 = started }
  }

  deinit { for end in [inlet, outlet] { Glibc.close(end) } }

  package func ring() { if !isRinging.exchange(true, ordering: .acquiringAndReleasing) { write(inlet, "!", 1) } }

  package func close() async {
    isClosed.store(true, ordering: .releasing)
    write(inlet, "!", 1)
    await thread.withLock { exchange(&$0, with: nil) }?.join()
  }

  private func listen(on connection: PostgresConnection, _ heard: () -> Void) throws {
    try connection.script("SET synchronous_commit = off; LISTEN tocsin")
    heard()
    var waits = [connection.socket, outlet].map { pollfd(fd: $0, events: Int16(POLLIN), revents: 0) }
    var spent = Bytes(repeating: 0, count: 64)
    while true {
      read(outlet, &spent, spent.count)
      guard !isClosed.load(ordering: .acquiring) else { return }
      let rings = isRinging.exchange(false, ordering: .acquiringAndReleasing)
      if rings { try connection.script("NOTIFY tocsin") }
      if try connection.wasNotifiedByOthers() { heard() }
      if rings { usleep(Self.spacing) }
      poll(&waits, 2, -1)
    }
  }
}
