import Glibc
import TocsinCNghttp2
import TocsinSupport

/// Headers in the form nghttp2 takes them. One list is refilled for every request, so that sending allocates nothing.
package final class HeaderList {
  private struct Storage {
    var fields = UnsafeMutableBufferPointer<nghttp2_nv>.allocate(capacity: 64)
    var arena = UnsafeMutableBufferPointer<UInt8>.allocate(capacity: 16384)
    var count = 0, used = 0
    var hasOverflowed = false
  }

  @exclusivity(unchecked) private var storage = Storage()

  package init() {}

  deinit {
    storage.fields.deallocate()
    storage.arena.deallocate()
  }

  /// Nil if more than 64 fields or 16 KB were added.
  var fields: UnsafeBufferPointer<nghttp2_nv>? {
    storage.hasOverflowed ? nil : UnsafeBufferPointer(rebasing: storage.fields[..<storage.count])
  }

  package func removeAll() { (storage.count, storage.used, storage.hasOverflowed) = (0, 0, false) }

  /// `name` is in lower case. A value that never repeats is not `indexed`, which keeps the peer's small table useful.
  package func add(_ name: StaticString, _ value: Bytes, indexed: Bool = true) {
    let flags = NGHTTP2_NV_FLAG_NO_COPY_NAME.rawValue | (indexed ? 0 : NGHTTP2_NV_FLAG_NO_INDEX.rawValue)
    append(UnsafeMutablePointer(mutating: name.utf8Start), name.utf8CodeUnitCount, value, flags: UInt8(flags))
  }

  package func add(named name: String, _ value: String) {
    append(keep(name.bytes), name.utf8.count, value.bytes, flags: 0)
  }

  @inline(__always)
  private func append(_ name: UnsafeMutablePointer<UInt8>?, _ size: Int, _ value: Bytes, flags: UInt8) {
    guard storage.count < storage.fields.count else {
      storage.hasOverflowed = true
      return
    }
    storage.fields[storage.count] = nghttp2_nv(
      name: name, value: keep(value), namelen: size, valuelen: value.count, flags: flags)
    storage.count += 1
  }

  @inline(__always) private func keep(_ bytes: Bytes) -> UnsafeMutablePointer<UInt8>? {
    guard storage.used + bytes.count <= storage.arena.count,
      let start = storage.arena.baseAddress?.advanced(by: storage.used)
    else {
      storage.hasOverflowed = true
      return nil
    }
    bytes.withUnsafeBytes { if let source = $0.baseAddress { memcpy(start, source, $0.count) } }
    storage.used += bytes.count
    return start
  }
}
