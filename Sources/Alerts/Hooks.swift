import TocsinFormats
import TocsinGeo

/// Where producers join the transactions of the core.
package struct Hooks: Sendable {
  /// Hears the fixes of a person's device, oldest first, with the late ones and without noise.
  package var fixes: @Sendable (Books, _ person: Int64, [Fix]) throws -> Void = { _, _, _ in }
  /// Each hears the fixes of any device, oldest first, with the late ones and the noise.
  package var moves: [@Sendable (Books, _ device: Int64, _ person: Int64?, [Fix]) throws -> Void] = []
  /// The way to the nearest place of a kind, for readers of some languages. Nil if there is no such place.
  package var signpost: @Sendable (Books, _ kind: String, [String?]) throws -> Signpost? = { _, _, _ in nil }
  /// Hears that an alert has a new or changed area.
  package var areaListed: @Sendable (Books, Alert) throws -> Void = { _, _ in }
  /// Hears of a new alert and of who sent it, and hears a held one again when it is approved.
  package var published: @Sendable (Books, Alert, Actor) throws -> Void = { _, _, _ in }
  /// Those of some devices that need no reminder of an alert's question.
  package var answered: @Sendable (Books, _ alert: Int64, [Int64]) throws -> [Int64] = { _, _, _ in [] }
  /// Hears each stretch of recipients of a revision that goes out, and whether it is the first.
  package var listed: @Sendable (Books, Revision, [Recipient], Bool) throws -> Void = { _, _, _, _ in }
  /// Hears that an alert was cancelled, or that the newest revision changes what it says. A repeat is no such change.
  package var instructionChanged: @Sendable (Books, Alert) throws -> Void = { _, _ in }
  /// Hears a person's first acknowledgement of an alert.
  package var acknowledged: @Sendable (Books, Alert, _ person: Int64) throws -> Void = { _, _, _ in }
  package var caretakers: @Sendable (Books, _ of: Int64) throws -> [Int64] = { _, _ in [] }
  /// Hears that a person asks for help, with what they wrote and where they say they are.
  package var helpRequested: @Sendable (Books, _ person: Int64, _ text: String?, Fix?) throws -> Void = { _, _, _, _ in
  }
  /// Each gives the ways in which someone would go untold.
  package var warnings: [@Sendable (Books) throws -> [Warning]] = []
  /// Each hears that the clock was set back, and moves the stored times that would now lie in the future.
  package var clockSetBack: [@Sendable (Books, _ milliseconds: Int64) throws -> Void] = []
  /// Hears of a new dependant and of who made them.
  package var dependantMade: @Sendable (Books, _ dependant: Int64, _ by: Int64) throws -> Void = { _, _, _ in }
  /// Each gives members for a person's export.
  package var exports: [@Sendable (Books, _ person: Int64) throws -> JSON] = []
  /// Each runs before a person is deleted.
  package var farewells: [@Sendable (Books, _ person: Int64) throws -> Void] = []

  package init() {}
}
