import TocsinFormats
import TocsinSupport

/// Reads the `Retry-After` header.
package enum RetryAfter {
  /// Seconds. No provider can pause a channel for more than an hour.
  private static let waits = 1.0...3600.0

  /// The seconds from `now` that the header asks for, as a number or as a date.
  package static func seconds(in header: String?, from now: Instant) -> Double? {
    guard let header else { return nil }
    if let seconds = Int(header) { return Double(seconds).clamped(to: waits) }
    return Instant(lenient: header)?.seconds(since: now).clamped(to: waits)
  }
}

extension String {
  private static let longestReason = 60

  /// A provider's word for a fault, if it is fit to be stored as a reason.
  package var asReason: String? {
    guard (1...Self.longestReason).contains(utf8.count) else { return nil }
    return utf8.allSatisfy { $0.isLetter || $0 == UInt8(ascii: "_") } ? self : nil
  }
}
