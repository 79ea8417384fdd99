import TocsinCCurl
import TocsinSupport

/// Keeps the connections of finished requests open for the next ones. A libcurl handle owns its connection, so it is the
/// handles that are kept. There are never more than were in use at one time.
package final class KeptConnections: Sendable {
  /// A libcurl handle, which one thread uses at a time.
  final class Handle: @unchecked Sendable {
    /// The first use of this property sets libcurl up, which must happen only once.
    private static let isLibraryReady = curl_global_init(Int(CURL_GLOBAL_SSL)) == CURLE_OK

    let pointer: UnsafeMutableRawPointer

    init?() {
      guard Self.isLibraryReady, let pointer = curl_easy_init() else { return nil }
      self.pointer = pointer
    }

    deinit { curl_easy_cleanup(pointer) }
  }

  private let idle = Mutex<[Handle]>([])

  package init() {}

  /// The handle that was used last, whose connection is the most likely to be open still.
  func take() -> Handle? {
    idle.withLock { $0.popLast() }
  }

  func giveBack(_ handle: Handle) {
    idle.withLock { $0.append(handle) }
  }
}
