import API
import Alerts
import Delivery
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// What the routes of one server share.
final class Node: Sendable {
  let configuration: Configuration
  let secrets: Mutex<Secrets>
  let engine: Engine
  let clock: any TimeSource
  let log: Log
  let startedAt: Instant
  let requests = RequestCounts()
  let isDraining = Atomic(false)

  init(_ configuration: Configuration, secrets: Secrets, engine: Engine, clock: any TimeSource, log: Log) {
    (self.configuration, self.engine, self.clock, self.log, startedAt) = (configuration, engine, clock, log, clock.now)
    self.secrets = Mutex(secrets)
  }

  var keeper: Bookkeeper { engine.keeper }

  /// At the start and then daily, until it is cancelled.
  @Sendable func logWarnings() async {
    var due = Instant.epoch
    repeat {
      guard clock.now >= due else { continue }
      due = clock.now + 86400
      for warning in await standingWarnings() { log.warning(warning.text, ["code": warning.code]) }
    } while (try? await Task.sleep(for: .seconds(1))) != nil
  }

  func routes() throws -> [Route] {
    let routes: [Route] =
      operationRoutes + keyRoutes + deviceRoutes + transferRoutes + publishingRoutes + readingRoutes + consoleRoutes
      + pageRoutes + migrantRoutes + producerRoutes
    let description = Response(json: try OpenAPI.document(for: routes))
    return routes + [Route("GET", "/openapi.json", .anyone) { _ in description }]
  }
}
