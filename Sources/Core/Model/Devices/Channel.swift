import TocsinFormats
import TocsinSupport

/// The kind of a device, which names the provider that pushes to it. The name is stored.
package struct Platform: RawRepresentable, Hashable, Sendable, CustomStringConvertible {
  package let rawValue: String

  package init(rawValue: String) {
    self.rawValue = rawValue
  }

  /// A device that only reports its position, and has no provider.
  package static let tracker = Platform(rawValue: "tracker")
  /// One of Apple's devices, which alone take every `ApplePushType`.
  package static let apns = Platform(rawValue: "apns")
  /// A browser, which can report nothing while its page is closed.
  package static let webpush = Platform(rawValue: "webpush")

  package var description: String { rawValue }
}

package enum Environment: String, CaseIterable, Sendable {
  case production, sandbox
}

/// How one platform's addresses are written. An address is what a push is sent to, such as a token.
package protocol AddressFormat: Sendable {
  /// The member of a registration that holds the address. `token` is always taken too.
  var fieldName: String { get }
  /// Whether the platform has a sandbox beside production.
  var hasEnvironments: Bool { get }

  /// Checks an address, and returns the bytes under which it is stored.
  func read(_ field: Field, for channel: Channel) throws(Problem) -> Bytes
  /// A stored address in a form that `read` takes.
  func text(of address: Bytes) -> String
}

extension AddressFormat {
  package var fieldName: String { "token" }
  package var hasEnvironments: Bool { false }
}

/// One app's way to one provider's environment. Every device belongs to exactly one.
package struct Channel: Hashable, Sendable, CustomStringConvertible {
  package typealias ID = RowID<Channel>

  package var id = ID.lowest
  package let app: String
  package let platform: Platform
  package let environment: Environment
  /// Whether devices that name no environment go here.
  package let isDefault: Bool
  /// Where addresses may point, on a platform whose addresses are URLs.
  package var allowedHosts: [String] = []
  /// What its provider calls the app, on a platform whose pushes name it.
  package var bundleID: String?

  package init(app: String, platform: Platform, environment: Environment = .production, isDefault: Bool = true) {
    self.app = app
    self.platform = platform
    self.environment = environment
    self.isDefault = isDefault
  }

  package var description: String { "\(app)/\(platform)/\(environment)" }
}
