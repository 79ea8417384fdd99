import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinStore

extension RequestContext {
  /// A count of those who are both in an area and in a topic or an app can tell where one of them is. So it is recorded
  /// before it is made.
  /// - Parameter subject: The alert whose audience it is. Nil for a dry run.
  func auditCount(of audience: Audience, subject: Alert.ID?) async throws {
    guard audience.isLocated, audience.topics != nil || audience.apps != nil else { return }
    try await database.write { [self] transaction in
      try transaction.audit.record(
        "alert.count", subject: subject.map { ids.text($0) }, json: ["audience": audience.audited(ids: ids)],
        by: principal)
    }
  }
}
