import FoundationEssentials
import Glibc

@testable import TocsinNetworking

/// A program that is being started holds a copy of every descriptor until it runs. A gateway that stops in that moment
/// must still give up its database and its port.
@Suite struct StoppingTests {
  /// Copies the descriptor that `isWanted` picks among those of this process. The caller closes the copy.
  private func copyDescriptor(where isWanted: (Int32) -> Bool) throws -> Int32 {
    let descriptors = try FileManager.default.contentsOfDirectory(atPath: "/proc/self/fd").compactMap { Int32($0) }
    let wanted = descriptors.first(where: isWanted)
    let original = try #require(wanted)
    let copy = fcntl(original, F_DUPFD_CLOEXEC, 0)
    try #require(copy >= 0)
    return copy
  }

  private func path(of descriptor: Int32) -> String? {
    try? FileManager.default.destinationOfSymbolicLink(atPath: "/proc/self/fd/\(descriptor)")
  }

  private func isListening(_ descriptor: Int32) -> Bool {
    var listens: Int32 = 0
    var size = socklen_t(MemoryLayout<Int32>.size)
    return getsockopt(descriptor, SOL_SOCKET, SO_ACCEPTCONN, &listens, &size) == 0 && listens != 0
  }

  private func address(of descriptor: Int32) -> SocketAddress {
    SocketAddress.filled { getsockname(descriptor, $0, $1) }.address
  }

  @Test func `the database is free while a copy of its lock file is open`() async throws {
    try await withSite { site in
      let copy = try copyDescriptor { path(of: $0) == site.scratch.path + "/tocsin.db-lock" }
      defer { close(copy) }
      try await site.restart()
      #expect(try await site.call("GET /v1/status").status == 200)
    }
  }

  @Test func `the port stops listening while a copy of its socket is open`() async throws {
    try await withSite { site in
      let served = try #require(site.gateway).address
      let copy = try copyDescriptor { isListening($0) && address(of: $0) == served }
      defer { close(copy) }
      try await site.stop()
      #expect(!isListening(copy))
    }
  }
}
