import TocsinCryptography
import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

/// What every route and job knows of the server that it runs in.
package final class ServerContext: Sendable {
  package let database: AppDatabase
  package let settings: Settings
  package let throttle: Throttle
  package let clock: any TimeSource
  package let log: Log
  package let passwordCost: Password.Cost
  package let state: any ServerState

  package init(
    database: AppDatabase, settings: Settings, throttle: Throttle, clock: any TimeSource, log: Log,
    passwordCost: Password.Cost, state: any ServerState
  ) {
    self.database = database
    self.settings = settings
    self.throttle = throttle
    self.clock = clock
    self.log = log
    self.passwordCost = passwordCost
    self.state = state
  }

  /// The same context for an urgent request, whose reads wait behind no others.
  package var urgent: ServerContext {
    var database = database
    database.readUrgency = .urgent
    return ServerContext(
      database: database, settings: settings, throttle: throttle, clock: clock, log: log, passwordCost: passwordCost,
      state: state)
  }
}

/// What changes while a server runs.
package protocol ServerState: Sendable {
  /// Whether so much is waiting that an alert below priority 4 to this audience is to be turned away.
  func isOverloaded(for audience: Audience) -> Bool
  /// The `pageFacts` of all plug-ins and of all providers' credentials, as one object.
  var pageFacts: JSON { get }
}
