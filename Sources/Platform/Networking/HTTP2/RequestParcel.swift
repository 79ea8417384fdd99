import TocsinCNghttp2
import TocsinSupport

/// Requests on their way from one loop to the connection on another. It owns copies of their headers.
struct RequestParcel: @unchecked Sendable {
  private struct Entry {
    let ticket: UInt64
    let body: Bytes
    /// Its part of the parcel's `fields`.
    let fields: Range<Int>
    /// Where its part of the parcel's `bytes` starts.
    let byteOffset: Int
    /// The address that those bytes had in their `HeaderList`, to which its fields still point.
    let formerAddress: Int
  }

  /// The machine's uptime when the first request was added.
  private(set) var startedAt = 0.0
  private var entries: [Entry] = []
  private var fields: [nghttp2_nv] = []
  private var bytes = Bytes()

  var count: Int { entries.count }

  /// An empty parcel with room for as much as this one holds.
  func emptyOfSameSize() -> RequestParcel {
    var parcel = RequestParcel()
    parcel.entries.reserveCapacity(entries.count)
    parcel.fields.reserveCapacity(fields.count)
    parcel.bytes.reserveCapacity(bytes.count)
    return parcel
  }

  /// - Parameter headers: Its `fields` are not nil.
  mutating func add(_ headers: HeaderList, body: Bytes, ticket: UInt64) {
    if entries.isEmpty { startedAt = SystemClock().uptime }
    let firstField = fields.count
    let byteOffset = bytes.count
    let copied = headers.copiedBytes
    if let added = headers.fields { fields.append(contentsOf: added) }
    bytes.append(contentsOf: copied)
    let entry = Entry(
      ticket: ticket, body: body, fields: firstField..<fields.count, byteOffset: byteOffset,
      formerAddress: Int(bitPattern: copied.baseAddress))
    entries.append(entry)
  }

  /// Lends each request in turn. The fields are valid only during the call.
  func unpack(_ use: (UnsafeBufferPointer<nghttp2_nv>, _ body: Bytes, _ ticket: UInt64) -> Void) {
    withUnsafeTemporaryAllocation(of: nghttp2_nv.self, capacity: HeaderList.fieldLimit) { moved in
      bytes.withUnsafeBytes { storage in
        for entry in entries {
          let distance = Int(bitPattern: storage.baseAddress) + entry.byteOffset - entry.formerAddress
          for index in entry.fields {
            moved.initializeElement(at: index - entry.fields.lowerBound, to: Self.move(fields[index], by: distance))
          }
          use(UnsafeBufferPointer(rebasing: moved[..<entry.fields.count]), entry.body, entry.ticket)
        }
      }
    }
  }

  /// A name that is a constant of the program was not copied, and stays where it is.
  @inline(__always) private static func move(_ field: nghttp2_nv, by distance: Int) -> nghttp2_nv {
    var moved = field
    moved.value = UnsafeMutablePointer(bitPattern: Int(bitPattern: field.value) + distance)
    if field.flags & UInt8(NGHTTP2_NV_FLAG_NO_COPY_NAME.rawValue) == 0 {
      moved.name = UnsafeMutablePointer(bitPattern: Int(bitPattern: field.name) + distance)
    }
    return moved
  }
}
