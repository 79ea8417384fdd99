import Alerts

/// How long a push waits after a failed try. There is no limit on tries: only expiry ends them.
package enum RetryRule {
  /// Short enough that sending resumes within half a minute of a cure.
  package static let longestWait = 25.0

  /// Doubles with each try, and is spread over its upper half so that pushes which failed together part ways.
  package static func wait(afterTry tries: Int, at priority: Priority, using random: inout some RandomNumberGenerator)
    -> Double
  {
    let first = priority.isRoutine ? 2.0 : 1.0
    return min(longestWait, first * Double(1 << (tries - 1).clamped(to: 0...10))) * .random(in: 0.5...1, using: &random)
  }
}
