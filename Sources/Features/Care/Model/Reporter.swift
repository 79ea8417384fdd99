import TocsinModel

/// Where a patient's fixes come from.
struct Reporter: Sendable {
  let person: Person.ID
  /// Nil for the position that comes with a call for help from a session.
  let device: Device.ID?
  /// False for a device whose tie to the person waits to be confirmed.
  let isConfirmed: Bool
}

extension Reporter {
  /// Nil for a device that is nobody's.
  init?(_ device: Device) {
    guard let person = device.presumedPerson else { return nil }
    self.init(person: person, device: device.id, isConfirmed: device.person != nil)
  }
}

/// A tracker's word that it is alive.
struct Ping: Sendable {
  /// Percent.
  var battery: Double?
}
