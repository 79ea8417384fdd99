import Glibc

@testable import TocsinNetworking

/// A blocking TCP socket on loopback.
final class Wire: Sendable {
  private let descriptor: Int32

  private init(descriptor: Int32) { self.descriptor = descriptor }

  convenience init(to address: SocketAddress) throws {
    self.init(descriptor: socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0))
    guard address.withSystemForm({ connect(descriptor, $0, $1) }) == 0 else { throw SystemError("Cannot connect") }
  }

  /// Holds a free port, so that the system gives it to no other test. Unless it `listens`, connections to it are refused,
  /// and a server that is told the port can listen there.
  convenience init(listens: Bool) throws {
    self.init(descriptor: socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0))
    enableOption(SO_REUSEADDR, level: SOL_SOCKET, on: descriptor)
    let bound = SocketAddress(.loopback, port: 0).withSystemForm { bind(descriptor, $0, $1) }
    guard bound == 0, !listens || listen(descriptor, 64) == 0 else { throw SystemError("Cannot listen") }
  }

  deinit { close(descriptor) }

  var address: SocketAddress { SocketAddress.filled { getsockname(descriptor, $0, $1) }.address }

  func accept() -> Wire? {
    let client = Glibc.accept(descriptor, nil, nil)
    _ = fcntl(client, F_SETFD, FD_CLOEXEC)
    return client < 0 ? nil : Wire(descriptor: client)
  }

  func send(_ bytes: Bytes) { _ = Glibc.send(descriptor, bytes, bytes.count, Int32(MSG_NOSIGNAL)) }

  /// Empty at the end.
  func receive() -> Bytes {
    Bytes(unsafeUninitializedCapacity: 65536) { $1 = max(0, recv(descriptor, $0.baseAddress, 65536, 0)) }
  }

  func end() { shutdown(descriptor, Int32(SHUT_RDWR)) }

  /// Reads until the text has `ending`, or the peer closes.
  func read(through ending: String = "\0") async throws -> String {
    try await blocking { [self] in
      var bytes = Bytes()
      while !bytes.text.contains(ending), case let piece = receive(), !piece.isEmpty { bytes += piece }
      return bytes.text
    }
  }
}
