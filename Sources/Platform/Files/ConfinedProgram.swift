import FoundationEssentials
import Glibc
import TocsinCConfinement
import TocsinSupport

/// Runs a program on a stranger's file: with no network, and under limits of time, memory and output.
package struct ConfinedProgram {
  package struct Limits: Sendable {
    package var seconds = 120
    /// Bytes of address space.
    package var memory = 2 << 30
    /// Bytes of each file that it writes.
    package var output: Int

    package init(output: Int) { self.output = output }
  }

  package enum Failure: Error, Equatable {
    case tooSlow
    case tooMuchOutput
    /// With what it wrote to its standard error.
    case failed(String)
  }

  /// A shell's statuses for a program that a signal has ended.
  private static let killedStatus = 128 + SIGKILL
  private static let fileTooLargeStatus = 128 + SIGXFSZ
  /// Bytes of its standard error that are read.
  private static let complaintLimit = 4096

  private let folder: ScratchFolder
  private let limits: Limits

  package init(in folder: ScratchFolder, limits: Limits) {
    self.folder = folder
    self.limits = limits
  }

  /// The program's path, if it is in one of the folders of `PATH`.
  package static func find(_ name: String) -> String? {
    let folders = ProcessInfo.processInfo.environment["PATH"]?.split(separator: ":") ?? []
    return folders.lazy.map { "\($0)/\(name)" }.first { access($0, X_OK) == 0 }
  }

  /// The start of what the last program wrote to its standard error.
  func complaint() throws -> String {
    try File(reading: folder.path(of: "errors")).read(upTo: Self.complaintLimit).text
  }

  /// Blocks until the program has ended, and returns its standard output.
  package func run(_ words: [String], environment: [String: String] = [:]) throws -> Bytes {
    let timer = ["/usr/bin/timeout", "--signal=KILL", "\(limits.seconds)"]
    let bounds = ["/usr/bin/prlimit", "--as=\(limits.memory)", "--fsize=\(limits.output)", "--core=0"]
    let arguments = (timer + bounds + words).map { strdup($0) } + [nil]
    let variables = environment.map { strdup("\($0.key)=\($0.value)") } + [nil]
    defer { for text in arguments + variables { free(text) } }
    let output = folder.path(of: "output")
    let errors = folder.path(of: "errors")

    switch run_without_network(arguments, variables, output, errors) {
    case 0: return try File.contents(of: output, limit: limits.output)
    case Self.killedStatus: throw Failure.tooSlow
    case Self.fileTooLargeStatus: throw Failure.tooMuchOutput
    case let status where status < 0:
      throw Failure.failed("It could not be started: \(String(cString: strerror(-status)))")
    default: throw Failure.failed(try complaint())
    }
  }
}
