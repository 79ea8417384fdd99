import TocsinDelivery
import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// The running parts of one server.
final class Services: Sendable {
  let configuration: Configuration
  let secrets: Mutex<Secrets>
  let engine: Engine
  let clock: any TimeSource
  let log: Log
  let startedAt: Instant
  let requests = RequestCounts()
  let isDraining = Atomic(false)

  init(_ configuration: Configuration, secrets: Secrets, engine: Engine, clock: any TimeSource, log: Log) {
    self.configuration = configuration
    self.secrets = Mutex(secrets)
    self.engine = engine
    self.clock = clock
    self.log = log
    startedAt = clock.now
  }

  var database: AppDatabase { engine.database }

  func routes() -> [Route] {
    let routes = operationRoutes + configuration.plugins.flatMap { $0.routes }
    let plugins = configuration.pluginTypes.all
    let document = Lazy { try OpenAPI.document(of: plugins, for: routes) }
    let description = Lazy { Response(json: try document.get()) }
    let reference = Lazy { try ReferencePage(document: document.get()).response() }
    return routes + [
      Route("GET", "/openapi.json", .anyone) { _ in try description.get() },
      Route("GET", "/reference", .anyone) { _ in try reference.get() },
    ]
  }
}

extension Services: ServerState {
  /// Transactions waiting for the writer, beyond which alerts below priority 4 are turned away.
  private static let writerLimit = 2000

  /// An app whose provider is down fills only its own share of the queue.
  func isOverloaded(for audience: Audience) -> Bool {
    guard database.store.waitingWrites <= Self.writerLimit else { return true }
    let backlog = engine.backlog
    func isFull(_ lanes: [QueueStore.Backlog]) -> Bool {
      lanes.reduce(0) { $0 + $1.batches } >= configuration.backlogLimit
    }
    guard isFull(backlog) else { return false }
    let installation = database.installation
    return (audience.apps ?? installation.apps).allSatisfy { app in
      let channels = installation.channels.filter { $0.app == app }.map(\.id)
      return isFull(backlog.filter { channels.contains($0.channel) })
    }
  }

  var pageFacts: JSON {
    let parts = configuration.plugins.map { $0.pageFacts } + [secrets.withLock { $0.pageFacts }]
    return .object(parts.flatMap { $0.members ?? [] })
  }
}
