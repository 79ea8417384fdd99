import API
import Alerts
import CheckIn
import Delivery
import Messages
import People
import Places
import Providers
import Runs
import TocsinDatabase
import TocsinFormats
import TocsinNetworking
import TocsinSupport

package let version = "0.1.0"

/// One running server: the store, delivery and the API, wired together.
package final class Gateway: Sendable {
  package static let migrations: [Migration] = [
    .alerts, .keys, .areas, .disasters, .people, .care, .console, .outlets, .checkIns, .messages, .places, .runs,
    .faults, .repeatOrder, .outgoing, .helpCalls,
  ]

  package let address: SocketAddress
  private let node: Node
  private let server: LoopBound<HTTPServer>
  private let jobs: [Task<Void, Never>]
  private let couriers: [Courier]

  /// Returns once it serves.
  package init(_ configuration: Configuration, clock: any TimeSource = SystemClock(), log: Log) async throws {
    let secrets = try Secrets(configuration)
    for warning in configuration.warnings { log.warning(warning) }
    let store = try await Store(
      configuration.database, migrations: Self.migrations, clock: clock is SystemClock ? nil : clock)
    var cleanUp: [() async -> Void] = [store.close]
    do {
      var installation = try await store.write { try Installation(channels: configuration.channels, in: $0) }
      Producers.complete(&installation, from: configuration, log: log)
      let engine = try await Engine(
        store: store, installation: installation, chores: Producers.chores(for: configuration),
        clock: clock,
        log: log
      ) { channel, loop in
        secrets.carrier(for: channel, on: loop, log: log)
      }
      cleanUp.append { await engine.stop(grace: configuration.drainSeconds) }
      node = Node(configuration, secrets: secrets, engine: engine, clock: clock, log: log)
      let front = Front(node, routes: try node.routes())
      let loop = try EventLoop(name: "api")
      cleanUp.append(loop.stop)
      server = try await loop.make {
        try HTTPServer(
          listeningOn: configuration.listen, tls: secrets.tls, limits: configuration.limits, on: loop,
          handler: loop.responder(front.respond))
      }
      address = try await server.run { $0.address }
    } catch {
      for step in cleanUp.reversed() { await step() }
      throw error
    }
    jobs = (node.backgroundJobs + [node.logWarnings]).map { job in Task { await job() } }
    couriers = Producers.transports(for: configuration, clock: clock).map { [keeper = node.keeper] transport in
      Courier(transport, keeper: keeper, log: log)
    }
    log.info("Serving", ["version": version, "address": address.description, "tls": secrets.tls != nil])
  }

  package var routes: [Route] { (try? node.routes()) ?? [] }

  /// Takes the keys, certificates and provider settings of `configuration`. If one is wrong, nothing changes.
  package func reload(_ configuration: Configuration) async throws {
    let secrets = try Secrets(configuration)
    guard configuration.channels == node.configuration.channels, (secrets.tls == nil) == (node.configuration.tls == nil)
    else {
      throw Problem.invalid(
        "Adding or removing an app, a provider or `tls`, or changing `environment` or `allowed_hosts`, needs a restart."
      )
    }
    node.secrets.withLock { $0 = secrets }
    try await server.run { $0.tls = secrets.tls }
    try await node.engine.reconfigure { secrets.reconfigure($0, $1) }
    node.log.info("Reloaded keys and certificates")
  }

  /// Finishes the requests and the pushes at hand, records them, and closes.
  package func stop() async {
    node.isDraining.store(true, ordering: .relaxed)
    node.log.info("Draining")
    for job in jobs { job.cancel() }
    let grace = node.configuration.drainSeconds
    async let delivery: Void = node.engine.stop(grace: grace)
    let outlets = couriers.map { courier in Task { await courier.stop(grace: grace) } }
    await server.wait { $0.stop(grace: grace, then: $1) }
    await delivery
    for outlet in outlets { await outlet.value }
    await server.loop.stop()
    await node.keeper.store.close()
    node.log.info("Stopped")
  }
}
