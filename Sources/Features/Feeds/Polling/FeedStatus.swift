import TocsinModel
import TocsinStore
import TocsinSupport

/// How one feed is doing.
struct FeedStatus: Sendable {
  let name: String
  /// The polls in a row that have failed.
  var failures = 0
  /// Why the last poll failed, or why a part of it did.
  var error: String?
  var succeededAt: Instant?

  var warning: Warning? {
    guard let error else { return nil }
    if failures > 0 {
      return .breakdown(
        "feed_failing", "The feed \(name.quoted) cannot be read, so its warnings do not go out: \(error)")
    }
    return .gap("feed_incomplete", "A part of the feed \(name.quoted) was not read, and is tried again: \(error)")
  }

  private var state: String {
    if failures > 0 { return "failing" }
    return succeededAt == nil ? "starting" : "ok"
  }
}

extension FeedStatus: Encodable {
  private struct Answer: Encodable {
    let name: String
    let state: String
    @Nullable var error: String?
    let failures: Int
    @Nullable var lastSuccessAt: Instant?
  }

  func encode(to encoder: any Encoder) throws {
    try Answer(name: name, state: state, error: error, failures: failures, lastSuccessAt: succeededAt).encode(
      to: encoder)
  }
}
