import TocsinModel
import TocsinSupport

/// How long a push waits after a failed try. Only expiry ends the tries, unless a `VerbatimPush` has a limit.
package enum RetryRule {
  /// Seconds. It is short enough that sending resumes within half a minute of a cure.
  package static let longestWait = 25.0

  /// The wait doubles with each try, and is spread over its upper half so that pushes which failed together part ways.
  package static func wait(afterTry tries: Int, at priority: Priority, using random: inout some RandomNumberGenerator)
    -> Double
  {
    let firstWait = priority.isRoutine ? 2.0 : 1.0
    let doublings = (tries - 1).clamped(to: 0...10)
    let wait = min(longestWait, firstWait * Double(1 << doublings))
    return wait * Double.random(in: 0.5...1, using: &random)
  }
}
