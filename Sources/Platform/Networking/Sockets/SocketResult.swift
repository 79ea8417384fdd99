import Glibc
import TocsinSupport

/// What one attempt to read or write a socket came to.
enum SocketResult {
  case done(count: Int)
  case needsRead
  case needsWrite
  /// The peer has closed its side.
  case ended
  case failed(reason: String)

  /// Interprets what `send` or `recv` has just returned. A call that would block is `needsRead`, either way.
  init(systemCall result: Int) {
    if result > 0 {
      self = .done(count: result)
    } else if result == 0 {
      self = .ended
    } else if errno == EAGAIN || errno == EINTR {
      self = .needsRead
    } else {
      self = .failed(reason: SystemError("The connection broke").description)
    }
  }
}
