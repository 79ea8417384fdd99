import TocsinDatabase
import TocsinSupport

/// The outcomes of one batch, a few bytes per device, in the order of its device ids.
///
/// Stored as a plane of marks, then planes of tries and of reasons, then the reasons' names on lines. Whatever is all
/// zeros at the end is left out, so a fresh batch stores nothing and a clean one a byte per device.
package struct Sheet: Equatable, Sendable {
  private static var outcomeBits: UInt8 { 0x07 }
  /// Set when the provider may have taken a push that has no answer.
  private static var doubtBit: UInt8 { 0x80 }

  private var marks: Bytes
  private var tries: Bytes, reasons: Bytes
  private var reasonNames: [String]

  package init(count: Int, stored: Bytes = []) {
    func plane(_ number: Int) -> Bytes {
      stored.count >= count * (number + 1) ? Bytes(stored[count * number..<count * (number + 1)]) : []
    }
    (marks, tries, reasons) = (plane(0), plane(1), plane(2))
    if marks.isEmpty { marks = Bytes(repeating: 0, count: count) }
    reasonNames = stored.dropFirst(count * 3).split(separator: 10).prefix(255).map(\.text)
  }

  package var stored: Bytes {
    tries.isEmpty ? marks : marks + tries + reasons + reasonNames.joined(separator: "\n").utf8
  }

  package var count: Int { marks.count }

  package func outcome(at index: Int) -> Outcome { Outcome(rawValue: marks[index] & Self.outcomeBits) ?? .failed }

  package func mayHaveReached(_ index: Int) -> Bool {
    marks[index] & Self.doubtBit != 0 || outcome(at: index) == .accepted
  }

  /// How many tries have failed.
  package func tries(at index: Int) -> Int { tries.isEmpty ? 0 : Int(tries[index]) }

  /// Whether each push has ended or has had a try.
  package var isEveryPushTried: Bool {
    !marks.indices.contains { outcome(at: $0) == .pending && tries(at: $0) == 0 }
  }

  /// Why the push failed, or why its last try did.
  package func reason(at index: Int) -> String? {
    let number = reasons.isEmpty ? 0 : Int(reasons[index])
    return number > 0 && number <= reasonNames.count && outcome(at: index) != .accepted ? reasonNames[number - 1] : nil
  }

  package mutating func set(_ outcome: Outcome, at index: Int) {
    marks[index] = marks[index] & Self.doubtBit | outcome.rawValue
  }

  package mutating func doubt(_ index: Int) { marks[index] |= Self.doubtBit }

  /// Counts a failed try, and keeps its reason.
  package mutating func note(_ reason: String, at index: Int) {
    if reasons.isEmpty { (tries, reasons) = (Bytes(repeating: 0, count: count), Bytes(repeating: 0, count: count)) }
    if tries[index] < .max { tries[index] += 1 }
    let name = reason.utf8.filter { $0 > 32 && $0 < 127 }.prefix(64).text.nonEmpty ?? "Unknown"
    if !reasonNames.contains(name), reasonNames.count < 255 { reasonNames.append(name) }
    reasons[index] = reasonNames.firstIndex(of: name).map { UInt8($0 + 1) } ?? 0
  }

  /// For a batch whose sender vanished: any of its pending pushes may have left.
  package mutating func doubtPending() {
    for index in marks.indices where outcome(at: index) == .pending { doubt(index) }
  }

  package mutating func endPending(as outcome: Outcome) {
    for index in marks.indices where self.outcome(at: index) == .pending { set(outcome, at: index) }
  }

  package var counts: Counts {
    var tally = SIMD8<Int32>()
    for mark in marks { tally[Int(mark & Self.outcomeBits)] &+= 1 }
    var counts = Counts()
    (counts.targeted, counts.accepted, counts.failed) = (count, Int(tally[1]), Int(tally[2]))
    (counts.expired, counts.cancelled) = (Int(tally[3]), Int(tally[4]))
    return counts
  }
}

/// Rising ids, stored as the gaps between them in base 128: a byte each where they are dense.
package enum PackedIDs {
  package static func pack(_ ids: [Int64]) -> Bytes {
    var (bytes, last) = (Bytes(), Int64(0))
    bytes.reserveCapacity(ids.count + 8)
    for id in ids {
      var gap = UInt64(bitPattern: id &- last)
      while gap >= 0x80 {
        bytes.append(UInt8(truncatingIfNeeded: gap) | 0x80)
        gap >>= 7
      }
      bytes.append(UInt8(truncatingIfNeeded: gap))
      last = id
    }
    return bytes
  }

  package static func unpack(_ bytes: Bytes) throws -> [Int64] {
    var (ids, id, shift) = ([Int64](), Int64(0), 0)
    ids.reserveCapacity(bytes.count)
    for byte in bytes {
      id &+= Int64(byte & 0x7F) &<< shift
      shift = byte < 0x80 ? 0 : shift + 7
      guard byte < 0x80 else { continue }
      guard id > ids.last ?? 0 else { throw DatabaseError.damaged("The devices of a stored batch are not in order") }
      ids.append(id)
    }
    return ids
  }
}
