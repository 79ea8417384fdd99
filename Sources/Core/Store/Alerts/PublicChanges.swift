import TocsinSupport

/// Counts this node's commits that have changed a public alert, so that it gives out no answer from before one.
package final class PublicChanges: Sendable {
  private let commits = Atomic(0)

  package var count: Int { commits.load(ordering: .acquiring) }

  @Sendable func noteCommit() {
    commits.add(1, ordering: .releasing)
  }
}
