import Geo

/// Where producers join the transactions of the core.
package struct Hooks: Sendable {
  /// Hears a device's fixes, oldest first, with the late ones and without noise.
  package var fixes: @Sendable (Books, _ device: Int64, [Fix]) throws -> Void = { _, _, _ in }
}
