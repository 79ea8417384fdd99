import Glibc
import TocsinFormats
import TocsinServing
import TocsinSupport

let serveCommand = Command(
  name: "serve", summary: "Run the server until SIGTERM. SIGHUP reloads keys and certificates", options: [.config],
  action: serve)

private func serve(_ arguments: Arguments) async throws {
  let signals = try await watchSignals()
  let configuration = try arguments.configuration()
  let log = Log(level: configuration.logLevel)
  allowManyFiles()
  let gateway = try await Gateway(configuration, log: log)
  for await signal in signals {
    guard signal == SIGHUP else { break }
    do {
      try await gateway.reload(arguments.configuration())
    } catch {
      log.error("The reload failed, and the old settings stay", ["reason": "\(error)"])
    }
  }
  await gateway.stop()
}

/// The usual soft limit of 1,024 is below `limits.connections`.
private func allowManyFiles() {
  var limit = rlimit()
  guard getrlimit(Int32(RLIMIT_NOFILE.rawValue), &limit) == 0 else { return }
  limit.rlim_cur = limit.rlim_max
  setrlimit(Int32(RLIMIT_NOFILE.rawValue), &limit)
}
