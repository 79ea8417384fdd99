import TocsinSupport

/// A file of the time zone database, in the format of RFC 8536.
///
/// `TimeZone(identifier:)` finds no zone in a program that links `FoundationEssentials` alone, so Tocsin reads the
/// files. Each has a header and a block with 32-bit times, the same again with 64-bit times, and a footer.
struct TZifFile {
  struct Transition: Sendable {
    /// Seconds since 1970.
    let time: Int64
    /// Seconds east of UTC, from this transition to the next.
    let offset: Int
  }

  /// The counts in a header, in their order.
  private enum Count: Int, CaseIterable {
    case utcIndicators, standardIndicators, leapSeconds, transitions, types, abbreviationBytes

    /// The place of this count, in bytes from the start of its header.
    var position: Int { 20 + rawValue * 4 }

    /// The bytes that each of the counted things takes in the 32-bit block.
    var bytesEach: Int {
      switch self {
      case .utcIndicators, .standardIndicators, .abbreviationBytes: 1
      case .leapSeconds: 8
      case .transitions: 5
      case .types: 6
      }
    }
  }

  private static let headerSize = 44
  /// Real zones have a few hundred transitions, so only a damaged file has more than this.
  private static let transitionLimit = 10_000

  private let bytes: Bytes

  init?(_ bytes: Bytes) {
    guard bytes.starts(with: "TZif".utf8) else { return nil }
    self.bytes = bytes
  }

  /// The transitions of the 64-bit block, the earliest first.
  var transitions: [Transition] {
    let header = secondHeaderStart
    let count = min(Self.transitionLimit, number(UInt32.self, at: header + Count.transitions.position))
    // The block has each transition's time, then each one's type, and then the types, which start with their offset.
    let timeSize = MemoryLayout<Int64>.size
    let timesStart = header + Self.headerSize
    let typeIndicesStart = timesStart + count * timeSize
    let typesStart = typeIndicesStart + count
    return (0..<count).map { index in
      let time = number(Int64.self, at: timesStart + index * timeSize)
      let typeIndex = number(UInt8.self, at: typeIndicesStart + index)
      let offset = number(Int32.self, at: typesStart + typeIndex * Count.types.bytesEach)
      return Transition(time: Int64(time), offset: offset)
    }
  }

  /// The last line, which gives the rule for the time after the last transition.
  var footer: String { bytes.split(separator: .lineFeed).last?.text ?? "" }

  private var secondHeaderStart: Int {
    var position = Self.headerSize
    for count in Count.allCases {
      position += number(UInt32.self, at: count.position) * count.bytesEach
    }
    return position
  }

  private func number<Value: FixedWidthInteger>(_: Value.Type, at position: Int) -> Int {
    Int(Value(bigEndianBytes: bytes.dropFirst(position).prefix(MemoryLayout<Value>.size)))
  }
}
