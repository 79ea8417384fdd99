import TocsinFormats
import TocsinModel
import TocsinSupport

/// The outcomes of one batch, a few bytes for each device, in the order of its device ids.
///
/// It is stored as a plane of marks, then a plane of tries and one of reasons, then the reasons' names on lines. The
/// last three are left out while no try has failed, so a fresh batch stores nothing and a clean one a byte a device.
package struct BatchOutcomes: Equatable, Sendable {
  private static var outcomeBits: UInt8 { 0x07 }
  /// Set when the provider may have taken a push that has no answer.
  private static var doubtBit: UInt8 { 0x80 }
  /// A reason is stored as its place among the names, from 1, in one byte.
  private static let reasonLimit = 255
  private static let reasonNameLength = 64

  private var marks: Bytes
  private var tries: Bytes
  private var reasons: Bytes
  private var reasonNames: [String]

  package init(count: Int, stored: Bytes = []) {
    func plane(_ number: Int) -> Bytes {
      let end = count * (number + 1)
      return stored.count >= end ? Bytes(stored[end - count..<end]) : []
    }
    marks = stored.count >= count ? plane(0) : Bytes(repeating: 0, count: count)
    reasons = plane(2)
    tries = reasons.isEmpty ? [] : plane(1)
    reasonNames = stored.dropFirst(count * 3).split(separator: UInt8(ascii: "\n")).prefix(Self.reasonLimit).map(\.text)
  }

  /// Pushes that are all pending for one reason, and have had no try.
  init(count: Int, waitingFor reason: String) {
    self.init(count: count)
    tries = Bytes(repeating: 0, count: count)
    reasons = Bytes(repeating: 1, count: count)
    reasonNames = [reason]
  }

  package var stored: Bytes {
    guard !tries.isEmpty else { return marks }
    var bytes = marks
    bytes += tries
    bytes += reasons
    bytes += reasonNames.joined(separator: "\n").utf8
    return bytes
  }

  package var count: Int { marks.count }

  package func outcome(at index: Int) -> Outcome {
    Outcome(rawValue: marks[index] & Self.outcomeBits) ?? .failed
  }

  package func mayHaveReached(_ index: Int) -> Bool {
    marks[index] & Self.doubtBit != 0 || outcome(at: index) == .accepted
  }

  /// How many tries of a push have failed.
  package func tries(at index: Int) -> Int {
    tries.isEmpty ? 0 : Int(tries[index])
  }

  /// Whether each push has ended or has had a try.
  var isEveryPushTried: Bool {
    !marks.indices.contains { outcome(at: $0) == .pending && tries(at: $0) == 0 }
  }

  /// Why a push failed, or why its last try did.
  package func reason(at index: Int) -> String? {
    guard !reasons.isEmpty, outcome(at: index) != .accepted else { return nil }
    let place = Int(reasons[index]) - 1
    return reasonNames.indices.contains(place) ? reasonNames[place] : nil
  }

  package mutating func set(_ outcome: Outcome, at index: Int) {
    marks[index] = marks[index] & Self.doubtBit | outcome.rawValue
  }

  /// Notes that the provider may have taken a push, whatever its outcome will be.
  package mutating func doubt(_ index: Int) {
    marks[index] |= Self.doubtBit
  }

  /// Counts a failed try, and keeps its reason.
  package mutating func noteFailedTry(_ reason: String, at index: Int) {
    if reasons.isEmpty {
      tries = Bytes(repeating: 0, count: count)
      reasons = Bytes(repeating: 0, count: count)
    }
    if tries[index] < .max { tries[index] += 1 }
    let printable = reason.utf8.filter(\.isVisible)
    let name = printable.prefix(Self.reasonNameLength).text.nonEmpty ?? "Unknown"
    if !reasonNames.contains(name), reasonNames.count < Self.reasonLimit {
      reasonNames.append(name)
    }
    reasons[index] = reasonNames.firstIndex(of: name).map { UInt8($0 + 1) } ?? 0
  }

  /// Ends a push as failed.
  package mutating func fail(_ index: Int, because reason: String) {
    noteFailedTry(reason, at: index)
    set(.failed, at: index)
  }

  /// For a batch whose sender has vanished: any of its pending pushes may have left.
  mutating func doubtPending() {
    for index in marks.indices where outcome(at: index) == .pending {
      doubt(index)
    }
  }

  package mutating func endPending(as outcome: Outcome) {
    for index in marks.indices where self.outcome(at: index) == .pending {
      set(outcome, at: index)
    }
  }

  package var counts: Counts {
    var tally = SIMD8<Int32>()
    for mark in marks {
      tally[Int(mark & Self.outcomeBits)] &+= 1
    }
    var counts = Counts()
    for outcome in Outcome.allCases {
      counts.add(Int(tally[Int(outcome.rawValue)]), endingAs: outcome)
    }
    counts.targeted = count
    return counts
  }
}
