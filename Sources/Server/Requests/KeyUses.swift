import TocsinFeatureKit
import TocsinModel
import TocsinStore
import TocsinSupport

/// Stores when each key was last used, at the cost of one write a minute for a key.
final class KeyUses: Sendable {
  /// Seconds.
  private static let interval = 60.0

  /// When this node last tried to store each key's use.
  private let recordedAt = Mutex<[APIKey.ID: Instant]>([:])

  /// - Returns: The write, if one is due. Its failure is no reason to refuse the request.
  func record(_ key: APIKey, in request: RequestContext) -> Task<Void, Never>? {
    guard let id = key.id else { return nil }
    let isDue = recordedAt.withLock { times in
      if let last = times[id], abs(request.now.seconds(since: last)) < Self.interval { return false }
      times[id] = request.now
      return true
    }
    guard isDue else { return nil }
    return Task { [database = request.database] in
      _ = try? await database.write(.urgent) { try $0.keys.noteUse(of: id) }
    }
  }
}
