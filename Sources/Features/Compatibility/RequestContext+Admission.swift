import TocsinFeatureKit
import TocsinModel
import TocsinSupport

extension RequestContext {
  /// Counts an alert against its publisher's rate, and turns a routine one away while too much is waiting.
  func admit(_ draft: Draft) throws(Problem) {
    try takeTurn(isUrgent: draft.priority.isUrgent && draft.priority <= principal.maxPriority)
    if !draft.priority.isUrgent, server.state.isOverloaded(for: draft.audience) { throw .overloaded }
  }
}
