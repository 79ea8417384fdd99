import TocsinDatabase
import TocsinModel
import TocsinSupport

/// Rising device ids, stored as the gaps between them in base 128: a byte each where they are dense.
package enum PackedIDs {
  /// Set in every byte of a gap but its last.
  private static var continuationBit: UInt8 { 0x80 }
  private static var bitsInByte: Int { 7 }

  package static func pack(_ ids: [Device.ID]) -> Bytes {
    var bytes = Bytes()
    bytes.reserveCapacity(ids.count + 8)
    var last: Int64 = 0
    for id in ids {
      var gap = UInt64(bitPattern: id.row &- last)
      while gap >= continuationBit {
        bytes.append(UInt8(truncatingIfNeeded: gap) | continuationBit)
        gap >>= bitsInByte
      }
      bytes.append(UInt8(truncatingIfNeeded: gap))
      last = id.row
    }
    return bytes
  }

  package static func unpack(_ bytes: Bytes) throws -> [Device.ID] {
    var ids: [Device.ID] = []
    ids.reserveCapacity(bytes.count)
    var row: Int64 = 0
    var last: Int64 = 0
    var shift = 0
    for byte in bytes {
      row &+= Int64(byte & ~continuationBit) &<< shift
      guard byte < continuationBit else {
        shift += bitsInByte
        continue
      }
      guard row > last else { throw DatabaseError.damaged("The devices of a stored batch are not in order") }
      ids.append(Device.ID(row: row))
      last = row
      shift = 0
    }
    return ids
  }

  /// The place of one id among those that the bytes hold, found without unpacking them.
  static func index(of wanted: Device.ID, in bytes: Bytes) -> Int? {
    var index = 0
    var row: Int64 = 0
    var shift = 0
    for byte in bytes {
      row &+= Int64(byte & ~continuationBit) &<< shift
      guard byte < continuationBit else {
        shift += bitsInByte
        continue
      }
      if row >= wanted.row { return row == wanted.row ? index : nil }
      index += 1
      shift = 0
    }
    return nil
  }

  /// How many ids the bytes hold.
  static func count(_ bytes: Bytes) -> Int {
    bytes.count { $0 < continuationBit }
  }
}
