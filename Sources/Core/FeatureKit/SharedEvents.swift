import TocsinGeo
import TocsinModel
import TocsinStore

// The events by which features work together without naming each other.

/// Someone has asked the response team for help, with what they wrote and where they say they are.
package struct HelpRequested: Event {
  package let person: Person.ID
  package let text: String?
  package let fix: Fix?
  /// False if it comes from a device whose tie to the person waits to be confirmed.
  package let isConfirmed: Bool

  package init(person: Person.ID, text: String?, fix: Fix?, isConfirmed: Bool) {
    self.person = person
    self.text = text
    self.fix = fix
    self.isConfirmed = isConfirmed
  }
}

/// A new call for help has gone out, of which outside systems may want to hear.
package enum HelpCalled: Event {
  /// An SOS, with the alert that carries it.
  case alert(Alert)
  /// A request to the response team, with its public id.
  case request(String)
}

/// Someone has said by a text, a link or a key whether they are safe.
package struct SafetyAnswered: Event {
  /// For a call for help, what its sender is to be told, in their language.
  package typealias Reply = String?

  package let person: Person
  /// The alert whose question it answers. Without one, it is a call for help.
  package let alert: Alert.ID?
  package let isSafe: Bool
  /// What they wrote, if it is more than a word of ours.
  package let text: String?

  package init(person: Person, alert: Alert.ID?, isSafe: Bool, text: String? = nil) {
    self.person = person
    self.alert = alert
    self.isSafe = isSafe
    self.text = text
  }
}

/// Asks who looks after a person.
package struct CaretakersWanted: Event {
  package typealias Reply = [Person.ID]
  package let person: Person.ID
}

/// How much someone may do for a person in care. Each right includes those before it.
package enum CareRight: Comparable, Sendable {
  /// To see where the person is.
  case view
  /// To get their alarms and answer them, and to set up their zones and trackers.
  case care
  /// To act in a dependant's place, such as to add a caretaker or to delete them.
  case manage
}

/// Asks what right someone has over a person in care. Nil if they have none.
package struct CareRightWanted: Event {
  package typealias Reply = CareRight?
  package let holder: Person.ID
  package let person: Person.ID
}

/// Asks whom a person has chosen to tell of their check-ins. Those who have blocked them are left out.
package struct ContactsWanted: Event {
  package typealias Reply = [Person.ID]
  package let person: Person.ID
}

/// Asks whether a person wants to hear nothing from another.
package struct BlockWanted: Event {
  package typealias Reply = Bool
  package let person: Person.ID
  package let other: Person.ID
}

/// A person has added someone who has no sign-in, and for whom they will act.
package struct DependantAdded: Event {
  package let dependant: Person.ID
  package let caretaker: Person.ID

  package init(dependant: Person.ID, caretaker: Person.ID) {
    self.dependant = dependant
    self.caretaker = caretaker
  }
}

/// The owner of an address has taken over an account that had never verified it. Each observer ends the ties to other
/// people that whoever held the account before may have made.
package struct AccountReclaimed: Event {
  package let person: Person.ID

  package init(person: Person.ID) {
    self.person = person
  }
}

/// How a roll call stands.
package struct RollCallTotals: Encodable, Sendable {
  let safe: Int
  let help: Int
  let silent: Int

  package init(safe: Int, help: Int, silent: Int) {
    self.safe = safe
    self.help = help
    self.silent = silent
  }
}

/// Asks how an alert's question has been answered. Nil if it asks none.
package struct RollCallWanted: Event {
  package typealias Reply = RollCallTotals?

  package let alert: Alert.ID

  package init(alert: Alert.ID) {
    self.alert = alert
  }
}

/// Asks for the name of the building at each of some points. Nil where there is none.
package struct BuildingsWanted: Event {
  package typealias Reply = [String?]

  package let points: [Coordinate?]
}

/// Asks which parts of Tocsin are in use, so that the console can leave the others out of someone's menu.
package struct UsesWanted: Event {
  /// Names such as `care`.
  package typealias Reply = [String]

  package let person: Person
}

/// Asks for all that is stored of a person. Each reply holds members of the export, by name. A list that can grow
/// long is not read in the observer, but in slices while the export is sent.
package struct PersonExportWanted: Event {
  package typealias Reply = [String: StreamedJSON]
  package let person: Person.ID

  package init(person: Person.ID) {
    self.person = person
  }
}

extension AppTransaction {
  package func buildings(at points: [Coordinate?]) throws -> [String?] {
    let found = points.contains { $0 != nil } ? try notify(BuildingsWanted(points: points)).first : nil
    return found ?? points.map { _ in nil }
  }

  package func uses(for person: Person) throws -> [String] {
    try notify(UsesWanted(person: person)).joined().sorted()
  }

  package func caretakers(of person: Person.ID) throws -> [Person.ID] {
    Array(try notify(CaretakersWanted(person: person)).joined())
  }

  package func contacts(of person: Person.ID) throws -> [Person.ID] {
    Array(try notify(ContactsWanted(person: person)).joined())
  }

  package func isBlocked(_ other: Person.ID, by person: Person.ID) throws -> Bool {
    try notify(BlockWanted(person: person, other: other)).contains(true)
  }
}
