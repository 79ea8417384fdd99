import TocsinModel
import TocsinProviderKit
import TocsinStore
import TocsinSupport

/// Names one push in flight, in the number that a transport hands back with its verdict.
struct PushTicket {
  private static let indexBits: UInt64 = 32

  /// The batch's place in its sender's table.
  let slot: Int
  /// The push's place in its batch.
  let index: Int

  init(slot: Int, index: Int) {
    self.slot = slot
    self.index = index
  }

  init(_ number: UInt64) {
    slot = Int(number >> Self.indexBits)
    index = Int(UInt32(truncatingIfNeeded: number))
  }

  var number: UInt64 { UInt64(slot) << Self.indexBits | UInt64(index) }
}

/// A batch in hand. Each pending push is in one place: ready, in flight, waiting for a retry, or blocked.
final class ActiveBatch {
  struct Retry {
    let index: Int32
    /// An uptime.
    let due: Double
  }

  /// A push whose device has an older revision of the alert in flight, which must land first.
  private struct Blocked {
    let index: Int32
    let olderBatch: ActiveBatch
    let olderIndex: Int

    var isFree: Bool { !olderBatch.isInFlight[olderIndex] }
  }

  let claim: Claim
  let queue: RevisionQueue
  /// Its place in the sender's table, which tickets name.
  let slot: Int
  @exclusivity(unchecked) var outcomes: BatchOutcomes
  /// The pushes to send, the next one last.
  @exclusivity(unchecked) var ready: [Int32]
  @exclusivity(unchecked) private(set) var inFlight = 0
  /// Pushes that have ended since the last report.
  @exclusivity(unchecked) var unreported = 0
  var retries: [Retry] = []
  var retirements: [Retirement] = []
  /// What its pending pushes end as, once none of them may be sent any more.
  @exclusivity(unchecked) var ending: Outcome?
  /// Whether the lease has gone to another node.
  var isLost = false
  /// The devices that have an emergency waiting, which this batch must not displace.
  @exclusivity(unchecked) var yielding: Set<Device.ID>
  private var blocked: [Blocked] = []
  @exclusivity(unchecked) private var isInFlight: [Bool]
  /// One for each of the claim's languages.
  private let payloads: [any PreparedPayload]

  init(_ claim: Claim, in queue: RevisionQueue, slot: Int, transport: any Transport) {
    self.claim = claim
    self.queue = queue
    self.slot = slot
    outcomes = claim.outcomes
    yielding = claim.yielding
    ready = claim.devices.indices.reversed().compactMap { claim.outcomes.outcome(at: $0) == .pending ? Int32($0) : nil }
    isInFlight = Array(repeating: false, count: claim.devices.count)
    payloads = claim.languages.map { transport.prepare(claim.revision, alertID: claim.alertID, language: $0) }
  }

  /// Whether only waiting is left, which the store does better.
  var isIdle: Bool { inFlight == 0 && ready.isEmpty && blocked.isEmpty }

  /// Hands up to `limit` ready pushes to the transport, and returns how many it took.
  func send(upTo limit: Int) -> Int {
    var sent = 0
    while sent < limit, let next = ready.last {
      let index = Int(next)
      let device = claim.devices[index]
      let payload = payloads[Int(claim.languageOf[index])]
      let isTaken = payload.send(
        to: claim.tokens[index], device: device, postscript: claim.postscripts?[index],
        yields: !yielding.isEmpty && yielding.contains(device), ticket: PushTicket(slot: slot, index: index).number)
      guard isTaken else { break }
      ready.removeLast()
      isInFlight[index] = true
      sent += 1
    }
    inFlight += sent
    return sent
  }

  func noteAnswer(at index: Int) {
    isInFlight[index] = false
    inFlight -= 1
  }

  /// Holds back the pushes to those devices for which `older` has a push in flight.
  func wait(for older: ActiveBatch) {
    guard older.inFlight > 0 else { return }
    var olderIndices: [Device.ID: Int] = [:]
    for (index, device) in older.claim.devices.enumerated() where older.isInFlight[index] {
      olderIndices[device] = index
    }
    var stillReady: [Int32] = []
    for index in ready {
      if let olderIndex = olderIndices[claim.devices[Int(index)]] {
        blocked.append(Blocked(index: index, olderBatch: older, olderIndex: olderIndex))
      } else {
        stillReady.append(index)
      }
    }
    ready = stillReady
  }

  /// Takes out the pushes whose wait is over.
  func takeDue(at uptime: Double) -> [Int32] {
    guard !retries.isEmpty || !blocked.isEmpty else { return [] }
    let dueRetries = retries.filter { $0.due <= uptime }.map(\.index)
    let freed = blocked.filter(\.isFree).map(\.index)
    retries.removeAll { $0.due <= uptime }
    blocked.removeAll(where: \.isFree)
    return dueRetries + freed
  }

  /// Forgets every push that is not in flight.
  func dropUnsent() {
    ready = []
    retries = []
    blocked = []
  }

  /// Whether the ranges of the two batches' device ids meet.
  func overlaps(_ other: ActiveBatch) -> Bool {
    guard let first = claim.devices.first, let last = claim.devices.last else { return false }
    guard let otherFirst = other.claim.devices.first, let otherLast = other.claim.devices.last else { return false }
    return first <= otherLast && otherFirst <= last
  }
}
