import TocsinGeo
import TocsinSupport

package struct Device: Sendable, PubliclyIdentified {
  package typealias ID = RowID<Device>
  package static let publicIDKind = PublicIDKind(1, noun: "device")

  /// The values are stored.
  package enum State: Int, CaseIterable, Sendable {
    case active = 0
    /// The provider did not know the token, which a wrong environment also causes.
    case suspended = 1
    /// The app was removed.
    case gone = 2
    /// Only a publisher has named its token. It gets what is sent to that token, and nothing that is for everyone.
    case direct = 3

    /// Whether a push that names the device is sent.
    package var isAlive: Bool { self == .active || self == .direct }

    package var name: String { "\(self)" }
  }

  package let id: ID
  package let app: String
  package let platform: Platform
  package let environment: Environment
  package let registeredAt: Instant
  package var state = State.active
  package var language: String?
  /// Nil for a tracker.
  package var token: Bytes?
  package var person: Person.ID?
  /// The person to whom a former caretaker had tied the device. It is nobody's until someone confirms that tie.
  package var unconfirmedFor: Person.ID?
  /// Private alerts up to this revision were meant for an earlier holder of the token.
  package var privateFrom = Revision.ID.lowest

  package init(id: ID, app: String, platform: Platform, environment: Environment, registeredAt: Instant) {
    self.id = id
    self.app = app
    self.platform = platform
    self.environment = environment
    self.registeredAt = registeredAt
  }

  /// The person whom the device is, or may be, with.
  package var presumedPerson: Person.ID? { person ?? unconfirmedFor }
}

/// What a device, or a row of an import, says about itself.
package struct Registration: Sendable {
  package let channel: Channel
  package let token: Bytes?
  package var language: String?
  /// Nil leaves a known device's topics as they are.
  package var topics: [String]?
  /// Only an import says otherwise, so that an export comes back as it was.
  package var state = Device.State.active
  package var location: Fix?

  package init(channel: Channel, token: Bytes?) {
    self.channel = channel
    self.token = token
  }
}

/// A token that a publisher sends to, whether or not a device has registered it.
package struct RawToken: Sendable {
  /// The device that it becomes if it is unknown.
  package var registration: Registration
  /// Whether the publisher has said which environment it is in.
  package let namesEnvironment: Bool

  package init(_ registration: Registration, namesEnvironment: Bool) {
    self.registration = registration
    self.namesEnvironment = namesEnvironment
  }
}

/// Whose a device is.
package struct DeviceOwnership: Sendable {
  package let person: Person.ID
  /// The session whose sign-out unties the device. Nil if someone else, such as an app's backend, tied it.
  package let session: LoginSession.ID?

  /// The caretaker who ties it. Nil if the person themselves or an app's backend does.
  package let caretaker: Person.ID?

  package init(person: Person.ID, session: LoginSession.ID? = nil, caretaker: Person.ID? = nil) {
    self.person = person
    self.session = session
    self.caretaker = caretaker
  }
}

extension Registration {
  /// Whether it can come from the installation that `device` stands for, with the same token or a new one.
  package func couldRenew(_ device: Device) -> Bool {
    token != nil && device.app == channel.app && device.platform == channel.platform
  }
}
