import TocsinModel
import TocsinSupport

/// How an alert stands, as the public is told. The names are keys of the phrases. Only an all-clear may read as safety.
enum PublicStanding: String {
  case live, expired, withdrawn, retracted
  case allClear = "all_clear"

  init(of alert: Alert, at now: Instant) {
    if !alert.isCancelled {
      self = alert.isLive(at: now) ? .live : .expired
    } else if alert.isWithdrawn {
      self = .withdrawn
    } else {
      self = alert.revision.content.kind == Content.retractionKind ? .retracted : .allClear
    }
  }
}

extension Alert {
  /// Whether it is an emergency that has ended without anyone saying that the danger is over.
  func lacksAllClear(at now: Instant) -> Bool {
    let standing = PublicStanding(of: self, at: now)
    return revision.priority.isUrgent && (standing == .expired || standing == .withdrawn)
  }
}
