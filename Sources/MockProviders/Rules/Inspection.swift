import TocsinSupport

/// A push as its provider reads it.
struct Inspection {
  let token: String
  let payload: Bytes
  /// The provider's reason to refuse the push, if it breaks a rule.
  var fault: String?
  /// The field that breaks a rule.
  var faultyField: String?
  /// Whether the connection may have its full number of streams. Only APNs asks for a valid credential first.
  var trustsConnection = true
}
