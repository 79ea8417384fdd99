import FoundationEssentials
import Glibc

/// A child process. Its output is collected, and it is killed with its last reference.
///
/// Foundation's `Process` cannot serve here, since it leaks some of the programs that it has run.
final class Program: Sendable {
  static let tocsin = URL(filePath: CommandLine.arguments[0]).deletingLastPathComponent().appending(path: "tocsin").path

  let id: Int32
  private let outputBytes = Shared(Bytes())
  private let errorBytes = Shared(Bytes())
  private let openStreams = Shared(2)
  /// The exit status, or the number of the signal that has ended it. Nil while it runs.
  private let ending = Shared<Int32?>(nil)

  init(_ words: [String], in folder: String? = nil, environment: [String: String] = [:]) throws {
    let inherited = ProcessInfo.processInfo.environment.filter { ["PATH", "HOME", "LD_LIBRARY_PATH"].contains($0.key) }
    let variables = inherited.merging(environment) { $1 }.map { "\($0.key)=\($0.value)" }
    let output = try Self.makeSocketPair()
    let errors = try Self.makeSocketPair()
    defer { for end in [output.writing, errors.writing] { close(end) } }
    let command = ["/usr/bin/env", "--chdir", folder ?? "."] + words
    id = try Self.spawn(command, variables: variables, output: output.writing, errors: errors.writing)
    try collect(output.reading, into: outputBytes)
    try collect(errors.reading, into: errorBytes)
    try awaitEnding()
  }

  /// Unlike a pipe, it can be made so that no other child inherits it.
  private static func makeSocketPair() throws -> (reading: Int32, writing: Int32) {
    var ends: [Int32] = [0, 0]
    try #require(socketpair(AF_UNIX, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0, &ends) == 0)
    return (ends[0], ends[1])
  }

  private static func spawn(_ words: [String], variables: [String], output: Int32, errors: Int32) throws -> Int32 {
    var actions = posix_spawn_file_actions_t()
    posix_spawn_file_actions_init(&actions)
    defer { posix_spawn_file_actions_destroy(&actions) }
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0)
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO)
    posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO)

    // The threads of the tests block signals, and the child must not.
    var attributes = posix_spawnattr_t()
    posix_spawnattr_init(&attributes)
    defer { posix_spawnattr_destroy(&attributes) }
    var noSignals = sigset_t()
    posix_spawnattr_setsigmask(&attributes, &noSignals)
    posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETSIGMASK))

    let arguments = words.map { strdup($0) } + [nil]
    let environment = variables.map { strdup($0) } + [nil]
    defer { for text in arguments + environment { free(text) } }
    var id: pid_t = 0
    let result = posix_spawn(&id, words[0], &actions, &attributes, arguments, environment)
    try #require(result == 0)
    return id
  }

  private func collect(_ descriptor: Int32, into stream: Shared<Bytes>) throws {
    _ = try SystemThread(name: "output") { [openStreams] in
      var buffer = Bytes(repeating: 0, count: 65536)
      while case let count = read(descriptor, &buffer, buffer.count), count > 0 || (count < 0 && errno == EINTR) {
        stream.change { $0 += buffer.prefix(max(0, count)) }
      }
      close(descriptor)
      openStreams.change { $0 -= 1 }
    }
  }

  /// The child is reaped under the lock of `ending`, so that no signal goes to an id that another process has got since.
  private func awaitEnding() throws {
    _ = try SystemThread(name: "ending") { [id, ending] in
      var details = siginfo_t()
      while waitid(P_PID, id_t(id), &details, WEXITED | WNOWAIT) < 0, errno == EINTR {}
      ending.change { ending in
        var status: Int32 = 0
        waitpid(id, &status, 0)
        let signal = status & 0x7F
        ending = signal == 0 ? status >> 8 : signal
      }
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

  var output: String { outputBytes.value.text }
  var errors: String { errorBytes.value.text }
  var status: Int32 { ending.value ?? -1 }
  var isRunning: Bool { ending.value == nil }

  func signal(_ number: Int32) {
    ending.change { ending in
      if ending == nil { kill(id, number) }
    }
  }

  @discardableResult func wait() async throws -> Int32 {
    try await until { !isRunning && openStreams.value == 0 }
    return status
  }
}
