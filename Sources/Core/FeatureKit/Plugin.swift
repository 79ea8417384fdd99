import TocsinDatabase
import TocsinFormats
import TocsinStore
import TocsinSupport

/// What features and providers have in common. Each part has a default that brings nothing.
package protocol Plugin: Sendable {
  /// Its tables. Migrations are numbered across all plug-ins, and a released one is never edited.
  static var migrations: [Migration] { get }
  /// Its keys in the configuration, such as `smtp.url`, where `*` stands for a name that the operator chooses. The check
  /// for misspelt keys and the `TOCSIN_*` variables follow from them.
  static var settingKeys: [String] { get }
  /// Its part of `/openapi.json`, in YAML with the short forms that `OperationForms` and `SchemaForms`
  /// spell out. Its `tag` names the group of its operations.
  static var openAPI: String { get }

  /// Reads and checks its settings. It opens no connection.
  init(_ settings: Settings) throws(Problem)

  var routes: [Route] { get }
  var timers: [TimerHandler] { get }
  var observers: [Observer] { get }
  var pruners: [Pruner] { get }
  /// Members for the `site` object that the web pages read.
  var pageFacts: JSON { get }
  /// Work that starts with the server, and runs until its task is cancelled.
  func jobs(in server: ServerContext) -> [BackgroundJob]
  /// What it adds to `/v1/status` and `/metrics`.
  /// - Parameter transaction: Nil while the store is down.
  func status(in transaction: AppTransaction?) throws -> PluginStatus
}

extension Plugin {
  package static var migrations: [Migration] { [] }
  package static var settingKeys: [String] { [] }
  package static var openAPI: String { "" }
  package var routes: [Route] { [] }
  package var timers: [TimerHandler] { [] }
  package var observers: [Observer] { [] }
  package var pruners: [Pruner] { [] }
  package var pageFacts: JSON { [:] }
  package func jobs(in server: ServerContext) -> [BackgroundJob] { [] }
  package func status(in transaction: AppTransaction?) throws -> PluginStatus { PluginStatus() }
}

/// Something that users do with Tocsin. Most features turn what has happened into an alert.
package protocol Feature: Plugin {}

package typealias BackgroundJob = @Sendable () async -> Void

/// Removes what has grown too old. It runs every few seconds.
package struct Pruner: Sendable {
  /// What it removes, to follow "The upkeep of" in a warning.
  package let name: String
  /// Removes one small slice, and returns whether there may be more.
  package let removeSlice: @Sendable (AppTransaction) throws -> Bool

  package init(_ name: String, removeSlice: @escaping @Sendable (AppTransaction) throws -> Bool) {
    self.name = name
    self.removeSlice = removeSlice
  }
}
