import Foundation

/// A child process. Its output is collected, and it is killed with its last reference.
final class Program: Sendable {
  static let tocsin = URL(filePath: CommandLine.arguments[0]).deletingLastPathComponent().appending(path: "tocsin").path

  private let process = Process()
  private let outputBytes = Shared(Bytes())
  private let errorBytes = Shared(Bytes())
  private let openStreams = Shared(2)

  init(_ words: [String], in folder: String? = nil, environment: [String: String] = [:]) throws {
    process.executableURL = URL(filePath: "/usr/bin/env")
    process.arguments = words
    process.currentDirectoryURL = folder.map { URL(filePath: $0) }
    let inherited = ProcessInfo.processInfo.environment.filter { ["PATH", "HOME", "LD_LIBRARY_PATH"].contains($0.key) }
    process.environment = inherited.merging(environment) { $1 }
    let outputPipe = Pipe()
    let errorPipe = Pipe()
    process.standardInput = FileHandle.nullDevice
    process.standardOutput = outputPipe
    process.standardError = errorPipe
    try process.run()
    try collect(outputPipe, into: outputBytes)
    try collect(errorPipe, into: errorBytes)
  }

  private func collect(_ pipe: Pipe, into stream: Shared<Bytes>) throws {
    _ = try SystemThread(name: "output") { [openStreams] in
      while case let data = pipe.fileHandleForReading.availableData, !data.isEmpty {
        stream.change { $0 += data }
      }
      openStreams.change { $0 -= 1 }
    }
  }

  deinit { signal(SIGKILL) }

  /// Runs a command to its end.
  @discardableResult static func run(
    _ words: String..., in folder: String? = nil, environment: [String: String] = [:]
  ) async throws -> Program {
    let program = try Program(words, in: folder, environment: environment)
    try await program.wait()
    return program
  }

  var id: Int32 { process.processIdentifier }
  var output: String { outputBytes.value.text }
  var errors: String { errorBytes.value.text }
  var status: Int32 { process.terminationStatus }
  var isRunning: Bool { process.isRunning }

  func signal(_ number: Int32) { if process.isRunning { kill(id, number) } }

  @discardableResult func wait() async throws -> Int32 {
    try await until { !process.isRunning && openStreams.value == 0 }
    return status
  }
}
