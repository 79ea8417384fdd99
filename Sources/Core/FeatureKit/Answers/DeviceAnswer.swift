import TocsinModel
import TocsinStore
import TocsinSupport

/// A device as the API shows it: never its token or its position.
package struct DeviceAnswer: Encodable, Sendable {
  let id: Device.ID
  let app: String
  let platform: Platform
  let environment: Environment
  @Nullable var language: String?
  let topics: [String]
  let state: String
  let registeredAt: Instant
  @Nullable var person: Person.ID?

  package init(_ device: Device, in transaction: AppTransaction) throws {
    id = device.id
    app = device.app
    platform = device.platform
    environment = device.environment
    language = device.language
    topics = try transaction.topics.names(of: device.id)
    state = device.state.name
    registeredAt = device.registeredAt
    person = device.person
  }
}
