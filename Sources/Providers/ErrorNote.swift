import TocsinFormats
import TocsinSupport

/// The last error of a carrier, which is logged once however long it lasts.
struct ErrorNote {
  private let channel: String
  private let clock: any TimeSource
  private let log: Log
  private(set) var last: (text: String, at: Instant)?

  init(channel: String, clock: any TimeSource, log: Log) {
    (self.channel, self.clock, self.log) = (channel, clock, log)
  }

  mutating func add(_ error: String) {
    let now = clock.now
    if last.map({ $0.text != error || now.seconds(since: $0.at) > 60 }) ?? true {
      log.warning("A channel has trouble", ["channel": channel, "reason": error])
    }
    last = (error, now)
  }
}

extension Instant {
  /// The seconds from this time that a `Retry-After` asks for, as a number or a date, and an hour at most.
  func wait(asked header: String?) -> Double? {
    header.flatMap { Int($0).map(Double.init) ?? Instant(lenient: $0)?.seconds(since: self) }?.clamped(to: 1...3600)
  }
}

extension String {
  /// A provider's word for a fault, if it is fit to be stored as a reason.
  var asReason: String? {
    (1...60).contains(utf8.count) && utf8.allSatisfy { $0.isLetter || $0 == UInt8(ascii: "_") } ? self : nil
  }
}
