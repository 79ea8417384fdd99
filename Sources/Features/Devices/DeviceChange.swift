import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

/// The body of a request that changes a device. An address can be checked only once the device is known.
struct DeviceChange: Sendable {
  let body: Field
  private let address: Field?
  private let installation: Installation

  init(_ body: Field, in installation: Installation) throws(Problem) {
    let addressFields = ["token"] + installation.otherAddressFields
    self.body = try body.only(addressFields + ["environment", "language", "topics"])
    self.installation = installation
    address = addressFields.compactMap { body[$0] }.first
  }

  var hasNewAddress: Bool { address != nil }

  func edit(of device: Device) throws(Problem) -> DeviceStore.Edit {
    var edit = DeviceStore.Edit()
    if body.json["language"] != nil { edit.language = .set(try body["language"].read(Language.tag)) }
    if let topics = body["topics"] { edit.topics = try Topic.names(topics, mayBeEmpty: true) }
    if hasNewAddress || body["environment"] != nil { edit.address = try readdressing(device) }
    return edit
  }

  /// The registration that the device would make, with what the body leaves out taken from what it has.
  private func readdressing(_ device: Device) throws(Problem) -> Registration {
    let token = address?.json ?? installation.addressText(of: device).json
    let environment = body["environment"]?.json ?? device.environment.json
    let fields: JSON = ["app": device.app, "platform": device.platform, "token": token, "environment": environment]
    return try Registration(Field(fields), in: installation)
  }
}
