import Glibc
import Server
import TocsinFormats
import TocsinNetworking
import TocsinSupport

let serveCommand = Command(
  name: "serve", summary: "Run the server until SIGTERM. SIGHUP reloads keys and certificates", options: [.config]
) {
  arguments in
  let signals = try await watchSignals()
  let configuration = try arguments.configuration()
  let log = Log(level: configuration.logLevel)
  allowManyFiles()
  let gateway = try await Gateway(configuration, log: log)
  for await signal in signals {
    guard signal == SIGHUP else { break }
    do { try await gateway.reload(arguments.configuration()) } catch {
      log.error("The reload failed, and the old settings stay", ["reason": "\(error)"])
    }
  }
  await gateway.stop()
}

let checkCommand = Command(
  name: "check", summary: "Test the configuration, the keys and the connections", options: [.config]
) { arguments in
  let configuration = try arguments.configuration()
  say("ok       \(arguments.configurationFile) is valid.")
  var faults = 0
  for finding in await Checkup(configuration).findings {
    switch finding {
    case .good(let text): say("ok       \(text)")
    case .warning(let text): say("warning  \(text)")
    case .fault(let text):
      faults += 1
      File.standardError.print("fault    \(text)")
    }
  }
  guard faults == 0 else { throw Problem.invalid("\(faults) \(faults == 1 ? "thing needs" : "things need") fixing.") }
}

func watchSignals() async throws -> AsyncStream<Int32> {
  try await EventLoop(name: "signals").signals([SIGTERM, SIGINT, SIGHUP])
}

/// The usual soft limit of 1,024 is below `limits.connections`.
private func allowManyFiles() {
  var limit = rlimit()
  guard getrlimit(Int32(RLIMIT_NOFILE.rawValue), &limit) == 0 else { return }
  limit.rlim_cur = limit.rlim_max
  setrlimit(Int32(RLIMIT_NOFILE.rawValue), &limit)
}
