import Glibc
import TocsinCNghttp2
import TocsinSupport

/// Headers in the form nghttp2 takes them. One list is refilled for every request, so that sending allocates nothing.
package final class HeaderList {
  private struct Storage {
    var fields = UnsafeMutableBufferPointer<nghttp2_nv>.allocate(capacity: HeaderList.fieldLimit)
    var fieldCount = 0
    /// The copies of the names and values to which `fields` point.
    var arena = UnsafeMutableBufferPointer<UInt8>.allocate(capacity: HeaderList.byteLimit)
    var usedBytes = 0
    var hasOverflowed = false
  }

  static let fieldLimit = 64
  private static let byteLimit = 16384

  @exclusivity(unchecked) private var storage = Storage()

  package init() {}

  deinit {
    storage.fields.deallocate()
    storage.arena.deallocate()
  }

  /// The fields, or nil if more were added than `fieldLimit` or `byteLimit` allows.
  var fields: UnsafeBufferPointer<nghttp2_nv>? {
    guard !storage.hasOverflowed else { return nil }
    return UnsafeBufferPointer(rebasing: storage.fields[..<storage.fieldCount])
  }

  /// The copies of names and values to which the fields point.
  var copiedBytes: UnsafeBufferPointer<UInt8> { UnsafeBufferPointer(rebasing: storage.arena[..<storage.usedBytes]) }

  package func removeAll() {
    storage.fieldCount = 0
    storage.usedBytes = 0
    storage.hasOverflowed = false
  }

  /// `name` is in lower case. A value that never repeats is not `indexed`, which keeps the peer's small table useful.
  package func add(_ name: StaticString, _ value: Bytes, indexed: Bool = true) {
    var flags = NGHTTP2_NV_FLAG_NO_COPY_NAME.rawValue
    if !indexed { flags |= NGHTTP2_NV_FLAG_NO_INDEX.rawValue }
    let nameStart = UnsafeMutablePointer(mutating: name.utf8Start)
    append(name: nameStart, nameSize: name.utf8CodeUnitCount, value: value, flags: UInt8(flags))
  }

  /// Adds a header whose name is not a constant, and so has to be copied.
  package func add(named name: String, _ value: String) {
    append(name: copyToArena(name.bytes), nameSize: name.utf8.count, value: value.bytes, flags: 0)
  }

  @inline(__always)
  private func append(name: UnsafeMutablePointer<UInt8>?, nameSize: Int, value: Bytes, flags: UInt8) {
    guard storage.fieldCount < storage.fields.count else {
      storage.hasOverflowed = true
      return
    }
    let field = nghttp2_nv(
      name: name, value: copyToArena(value), namelen: nameSize, valuelen: value.count, flags: flags)
    storage.fields[storage.fieldCount] = field
    storage.fieldCount += 1
  }

  @inline(__always) private func copyToArena(_ bytes: Bytes) -> UnsafeMutablePointer<UInt8>? {
    guard storage.usedBytes + bytes.count <= storage.arena.count,
      let start = storage.arena.baseAddress?.advanced(by: storage.usedBytes)
    else {
      storage.hasOverflowed = true
      return nil
    }
    bytes.withUnsafeBytes { source in
      if let sourceStart = source.baseAddress { memcpy(start, sourceStart, source.count) }
    }
    storage.usedBytes += bytes.count
    return start
  }
}
