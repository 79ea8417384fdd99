import TocsinGeo
import TocsinModel
import TocsinSupport

// MARK: Alerts

/// A new alert was accepted, or a held one was approved.
package struct AlertPublished: Event {
  package let alert: Alert
  /// Whoever published or approved it.
  package let principal: Principal
}

/// An alert has a new or a changed area.
package struct AreaListed: Event {
  package let alert: Alert
}

/// Some recipients of a revision were put into the queue.
package struct RecipientsListed: Event {
  package let revision: Revision
  package let recipients: [Recipient]
  /// Whether the revision starts to go out with them. It comes once for each revision, even with no recipients.
  package let isFirst: Bool
}

/// An alert that had begun was cancelled. It comes before any all-clear.
package struct AlertCancelled: Event {
  package let alert: Alert
  /// Whether an all-clear or a retraction follows.
  package let isAnnounced: Bool
}

/// Asks which of some alerts that are old enough to be removed are still needed for a moment.
package struct AlertsToKeepWanted: Event {
  package typealias Reply = [Alert.ID]

  package let alerts: [Alert.ID]
}

/// A respondent has acknowledged an alert for the first time.
package struct AlertAcknowledged: Event {
  /// As it was before, so its `acknowledged` is 0 for the first of all.
  package let alert: Alert
  package let respondent: Respondent
  /// The device that the acknowledgement came from, if it did not come with a session.
  package let device: Device.ID?
}

/// Asks which of some devices have answered an alert's question, and so need no reminder.
package struct AnsweredDevicesWanted: Event {
  package typealias Reply = [Device.ID]

  package let alert: Alert.ID
  package let devices: [Device.ID]
}

/// Asks which people have answered an alert's question at some time or later.
package struct AnsweredPeopleWanted: Event {
  package typealias Reply = [Person.ID]

  package let alert: Alert.ID
  /// Nil asks about everyone.
  package let people: [Person.ID]?
  package let since: Instant
  /// Whether it also counts that someone else has answered for them.
  package let includesVouchedFor: Bool
}

/// Asks how many units of its outlet's `Tariff` one copy of an alert would take. Nil if the way is another provider's.
package struct CostWanted: Event {
  package typealias Reply = Int?

  package let way: ContactWay
  package let copy: AlertCopy
}

/// Asks for the way to the nearest place of a kind, for readers of some languages. Nil if there is no such place.
package struct DirectionsWanted: Event {
  package typealias Reply = Directions?

  package let kind: String
  package let languages: [String?]
}

// MARK: Devices and people

/// A device has reported where it is.
package struct DeviceMoved: Event {
  package let device: Device.ID
  package let person: Person.ID?
  /// The person whom the device may be with, while its tie waits to be confirmed.
  package let unconfirmedFor: Person.ID?
  /// Oldest first, with the late ones and the noise.
  package let fixes: [Fix]
}

/// A device has a new holder, who is to learn nothing of the one before. Each observer removes what it holds about them.
package struct DeviceChangedHands: Event {
  package let device: Device.ID
}

/// A device is no longer a person's: it was untied or deleted.
package struct DeviceLeftPerson: Event {
  package let device: Device.ID
  package let person: Person.ID
  package let isTracker: Bool
}

/// A device whose tie waited to be confirmed is the person's again.
package struct TieConfirmed: Event {
  package let device: Device.ID
  package let person: Person.ID
}

/// A provider has called a device's token dead.
package struct DeviceRetired: Event {
  package let device: Device
}

/// A person has shown that their email address is theirs.
package struct AddressVerified: Event {
  package let person: Person.ID
}

/// Two people have proved to be one. Each observer gives what it holds about the former to the one who stays.
package struct PeopleMerging: Event {
  package let former: Person.ID
  package let person: Person.ID
}

/// A person is about to be deleted. Each observer removes what it holds about them, unless a foreign key does.
package struct PersonErasing: Event {
  package let person: Person.ID
}

// MARK: The installation

/// The clock was set back. Each observer moves its stored times that would now lie in the future.
package struct ClockSetBack: Event {
  package let milliseconds: Int64
}

/// Asks for the ways in which someone would go untold.
package struct WarningsWanted: Event {
  package typealias Reply = [Warning]
}
