import TocsinCryptography
import TocsinDatabase
import TocsinDelivery
import TocsinFeatureKit
import TocsinFormats
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// One running server: the store, delivery and the API, wired together.
package final class Gateway: Sendable {
  package let address: SocketAddress
  private let services: Services
  private let http: LoopBound<HTTPServer>
  private let jobs: [Task<Void, Never>]
  private let couriers: [Courier]

  /// Returns once it serves.
  package init(
    _ configuration: Configuration, clock: any TimeSource = SystemClock(), log: Log,
    passwordCost: Password.Cost = .standard
  ) async throws {
    let secrets = try Secrets(configuration)
    for warning in configuration.warnings { log.warning(warning) }
    let outlets = configuration.providers.flatMap { $0.outlets(clock: clock) }
    // With the real clock, the time of a transaction is the database's, so that all nodes agree on it.
    let storeClock = clock is SystemClock ? nil : clock
    let store = try await Store(
      configuration.database, migrations: configuration.pluginTypes.migrations, clock: storeClock)

    let context: ServerContext
    var undoSteps: [() async -> Void] = [store.close]
    do {
      let stored = try await store.write { try Installation(channels: configuration.channels, in: $0) }
      let database = AppDatabase(store, configuration.complete(stored, outlets: outlets, log: log))
      try await database.write { try RestoreHold(in: $0).applyIfRequested() }
      let engine = try await Self.startEngine(on: database, for: configuration, with: secrets, clock: clock, log: log)
      undoSteps.append { await engine.stop(grace: configuration.drainSeconds) }

      services = Services(configuration, secrets: secrets, engine: engine, clock: clock, log: log)
      context = ServerContext(
        database: engine.database, settings: configuration.settings,
        throttle: Throttle(configuration.rateLimits, clock: clock), clock: clock, log: log, passwordCost: passwordCost,
        state: services)
      let pipeline = try RequestPipeline(services, context: context, routes: services.routes())
      let loop = try EventLoop(name: "api")
      undoSteps.append(loop.stop)
      http = try await loop.make { [network = configuration.network] in
        try HTTPServer(
          listeningOn: network.listen, tls: secrets.tls, limits: network.limits, on: loop,
          handler: Reception(pipeline, on: loop).receive)
      }
      address = try await http.run { $0.address }
    } catch {
      for step in undoSteps.reversed() { await step() }
      throw error
    }

    let pluginJobs = configuration.plugins.flatMap { $0.jobs(in: context) }
    jobs = (pluginJobs + [services.logWarningsDaily, services.reportToMonitor]).map { job in Task { await job() } }
    couriers = outlets.map { Courier($0, database: context.database, log: log) }
    log.info("Serving", ["version": Release.version, "address": address.description, "tls": secrets.tls != nil])
  }

  private static func startEngine(
    on database: AppDatabase, for configuration: Configuration, with secrets: Secrets, clock: any TimeSource, log: Log
  ) async throws -> Engine {
    let scheduler = Scheduler(timers: configuration.plugins.flatMap { $0.timers })
    let pruners = Pruner.core(keeping: configuration.settings.retention) + configuration.plugins.flatMap { $0.pruners }
    return try await Engine(
      database, scheduler: scheduler, pruners: pruners, unrecordedLimit: configuration.unrecordedLimit, clock: clock,
      log: log
    ) { channel, loop in
      secrets.credentials(of: channel)?.makeTransport(on: loop, log: log)
    }
  }

  package var routes: [Route] { services.routes() }

  /// Takes the keys, certificates and push providers' settings of `configuration`. If one is wrong, nothing changes.
  package func reload(_ configuration: Configuration) async throws {
    let secrets = try Secrets(configuration)
    let running = services.configuration
    guard configuration.channels == running.channels, configuration.network.scheme == running.network.scheme else {
      throw Problem.invalid(
        "Adding or removing an app, a provider or `tls`, or changing `environment` or `allowed_hosts`, needs a restart."
      )
    }
    services.secrets.withLock { $0 = secrets }
    try await http.run { $0.tls = secrets.tls }
    try await services.engine.reconfigure { secrets.credentials(of: $0.channel)?.renew($0.transport) }
    services.log.info("Reloaded keys and certificates")
  }

  /// Finishes the requests and the pushes at hand, records them, and closes.
  package func stop() async {
    services.isDraining.store(true, ordering: .relaxed)
    services.log.info("Draining")
    for job in jobs { job.cancel() }
    let grace = services.configuration.drainSeconds
    await withDiscardingTaskGroup { group in
      group.addTask { await self.services.engine.stop(grace: grace) }
      for courier in couriers {
        group.addTask { await courier.stop(grace: grace) }
      }
      await http.wait { server, done in server.stop(grace: grace, then: done) }
    }
    await http.loop.stop()
    await services.database.store.close()
    services.log.info("Stopped")
  }
}
