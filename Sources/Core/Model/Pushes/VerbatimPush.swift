import TocsinFormats

/// A push that its publisher has worded in one provider's own terms. The provider gets it as it stands, beside the
/// alert's `data`, and the alert's priority decides only its place in the queue.
package struct VerbatimPush: Equatable, Sendable {
  /// For APNs the value of `aps`, and for FCM the members of `message` other than its data and its token.
  package var members: JSON
  /// The headers `apns-id`, `apns-priority` and `apns-expiration`.
  package var appleID: String?
  package var applePriority: Int?
  package var appleExpiration: Int?
  /// How often a failed push is tried again. Nil goes on until the alert expires.
  package var retryLimit: Int?
  /// Each name under which it replaces an earlier notification.
  package var collapseIDs: [String] = []

  package init(_ members: JSON) {
    self.members = members
  }
}
