import Glibc
import TocsinNetworking

/// The signals that stop or reload a command. From this call on, they do not end the process by themselves.
func watchSignals() async throws -> AsyncStream<Int32> {
  try await EventLoop(name: "signals").signals([SIGTERM, SIGINT, SIGHUP])
}
