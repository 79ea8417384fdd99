import TocsinGeo
import TocsinTelephony

/// What the rosters say of a person. An office vouches for it, so its address and its number count as verified.
package struct RosterEntry: Equatable, Sendable {
  /// The values are stored.
  package enum Standing: Int, Sendable {
    case neverListed, listed
    /// An alert to everyone is no longer for them, unless they still have a device.
    case removed
  }

  package var standing: Standing
  package var email: String?
  package var number: PhoneNumber?
  /// Where they live or work.
  package var position: Coordinate?

  package init(_ standing: Standing) {
    self.standing = standing
  }
}
