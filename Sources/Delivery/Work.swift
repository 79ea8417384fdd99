import Alerts
import Providers
import TocsinSupport

/// A batch in hand. Each pending push is in one place: ready, in flight, waiting for a retry, or blocked.
final class Work {
  let claim: Claim
  let flow: Flow
  /// Its place in the line's table, which tickets name.
  let slot: Int
  @exclusivity(unchecked) var sheet: Sheet
  /// Indices to send, the next one last.
  @exclusivity(unchecked) var ready: [Int32]
  @exclusivity(unchecked) private(set) var inFlight = 0
  /// Pushes that have ended since the last report.
  @exclusivity(unchecked) var unreported = 0
  var waiting: [(index: Int32, due: Double)] = []
  /// Pushes whose device has an older revision of the alert in flight, which must land first.
  var blocked: [(index: Int32, by: Work, at: Int)] = []
  var retirements: [Retirement] = []
  /// What its pending pushes end as, once none of them may be sent any more.
  @exclusivity(unchecked) var ending: Outcome?
  /// Whether the lease has gone to another node.
  var isLost = false
  @exclusivity(unchecked) var yielding: Set<Int64>

  @exclusivity(unchecked) private var flying: [Bool]
  private let parcels: [any Parcel]

  init(_ claim: Claim, in flow: Flow, slot: Int, carrier: any Carrier) {
    (self.claim, self.flow, self.slot, sheet, yielding) = (claim, flow, slot, claim.sheet, claim.yielding)
    ready = claim.devices.indices.reversed().compactMap { claim.sheet.outcome(at: $0) == .pending ? Int32($0) : nil }
    flying = Array(repeating: false, count: claim.devices.count)
    parcels = claim.languages.map { carrier.parcel(for: claim.revision, alertID: claim.alertID, language: $0) }
  }

  /// Whether only waiting is left, which the store does better.
  var isIdle: Bool { inFlight == 0 && ready.isEmpty && blocked.isEmpty }

  func isFlying(_ index: Int) -> Bool { flying[index] }

  func token(at index: Int) -> ArraySlice<UInt8> {
    claim.tokens[Int(claim.offsets[index])..<Int(claim.offsets[index + 1])]
  }

  private func postscript(at index: Int) -> ArraySlice<UInt8>? {
    guard !claim.postscripts.isEmpty else { return nil }
    return claim.postscripts[Int(claim.postscriptOffsets[index])..<Int(claim.postscriptOffsets[index + 1])]
  }

  /// Hands up to `limit` ready pushes to the carrier, and returns how many it took.
  func send(upTo limit: Int) -> Int {
    var sent = 0
    while sent < limit, let index = ready.last.map(Int.init) {
      let device = claim.devices[index]
      let isTaken = parcels[Int(claim.languageOf[index])].send(
        to: token(at: index), device: device, postscript: postscript(at: index),
        yields: !yielding.isEmpty && yielding.contains(device),
        ticket: UInt64(slot << 32 | index))
      guard isTaken else { break }
      ready.removeLast()
      flying[index] = true
      sent += 1
    }
    inFlight += sent
    return sent
  }

  func landed(_ index: Int) {
    flying[index] = false
    inFlight -= 1
  }

  func fail(_ index: Int, because reason: String) {
    sheet.note(reason, at: index)
    sheet.set(.failed, at: index)
  }

  /// Holds back the pushes to devices that `older` has in flight.
  func wait(for older: Work) {
    guard older.inFlight > 0 else { return }
    let places = Dictionary(
      older.claim.devices.enumerated().filter { older.flying[$0.offset] }.map { ($1, $0) }, uniquingKeysWith: min)
    for index in ready { if let at = places[claim.devices[Int(index)]] { blocked.append((index, older, at)) } }
    ready.removeAll { places[claim.devices[Int($0)]] != nil }
  }

  /// Takes out the pushes whose wait is over.
  func takeDue(at now: Double) -> [Int32] {
    guard !waiting.isEmpty || !blocked.isEmpty else { return [] }
    let due = waiting.filter { $0.due <= now }.map(\.index) + blocked.filter { !$0.by.isFlying($0.at) }.map(\.index)
    waiting.removeAll { $0.due <= now }
    blocked.removeAll { !$0.by.isFlying($0.at) }
    return due
  }
}

/// One revision's batches in hand on one channel: what takes turns in a lane.
final class Flow {
  /// A revision's small batches, such as that of someone who walks into its area, do not queue behind its large ones.
  struct Key: Hashable {
    let revision: Int64
    let isSmall: Bool

    init(_ claim: Claim) {
      revision = claim.revision.id
      isSmall = claim.isSmall
    }
  }

  let revision: Int64
  let priority: Priority
  let isSmall: Bool
  /// Its batches with pushes ready, in order. One that has none left is dropped when its turn comes.
  @exclusivity(unchecked) var sendable = Deque<Work>()
  @exclusivity(unchecked) var isInLane = false
  var batchesInHand = 0
  /// Pushes that the provider accepted, whose token it did not know, and whose message it refused.
  @exclusivity(unchecked) var accepted = 0
  var unknownTokens = 0, badMessages = 0

  init(_ claim: Claim) { (revision, priority, isSmall) = (claim.revision.id, claim.revision.priority, claim.isSmall) }

  /// Small and urgent, so it never waits for a large alert.
  var isExpress: Bool { isSmall && priority.isUrgent }

  /// So many unknown tokens point at the topic or the environment, and not at the devices.
  var looksMisconfigured: Bool { unknownTokens >= 20 && unknownTokens > accepted * 9 }

  /// Every answer blames the message, so sending the rest would only anger the provider.
  var isHopeless: Bool { badMessages >= 20 && accepted == 0 }
}
