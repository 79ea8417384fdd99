import Glibc
import TocsinCIconv
import TocsinSupport

/// Converts text from one encoding to UTF-8, with iconv. It keeps state, so only its one owner may use it.
final class Transcoder: @unchecked Sendable {
  /// Why a conversion stopped.
  enum Stop {
    case finished
    /// The input ends in the middle of a character.
    case incomplete
    /// The next bytes are not a character of the encoding, or cannot be converted.
    case invalid
  }

  /// A byte of input takes at most this many bytes of UTF-8. The euro sign of Windows-1252 takes three.
  private static let largestGrowth = 4

  private let handle: iconv_t
  /// iconv writes here. The buffer is kept, since damaged input takes a call for each fault.
  private var buffer: [CChar] = []

  /// Fails for an encoding that iconv does not know.
  init?(from encoding: String) {
    guard let handle = iconv_open("UTF-8", encoding), Int(bitPattern: handle) != -1 else { return nil }
    self.handle = handle
  }

  deinit { iconv_close(handle) }

  /// Converts as much as it can from the front of `input`, and removes that from it.
  func convert(_ input: inout ArraySlice<UInt8>, into output: inout Bytes) -> Stop {
    guard !input.isEmpty else { return .finished }
    let capacity = input.count * Self.largestGrowth
    if buffer.count < capacity { buffer = [CChar](repeating: 0, count: capacity) }
    var unread = input.count
    var room = capacity
    let errorCode = input.withUnsafeBytes { source in
      buffer.withUnsafeMutableBufferPointer { destination in
        // iconv does not write to its input, although its signature says that it may.
        var from = UnsafeMutablePointer(mutating: source.baseAddress?.assumingMemoryBound(to: CChar.self))
        var to = destination.baseAddress
        iconv(handle, &from, &unread, &to, &room)
        return errno
      }
    }
    buffer.withUnsafeBytes { output += $0.prefix(capacity - room) }
    input = input.suffix(unread)
    if input.isEmpty { return .finished }
    return errorCode == EINVAL ? .incomplete : .invalid
  }
}
