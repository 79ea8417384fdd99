import Glibc
import TocsinFeatureKit
import TocsinSupport

let commands = [
  initCommand,
  serveCommand,
  checkCommand,
  adminCommand,
  sendCommand,
  listCommand,
  followCommand,
  updateCommand,
  cancelCommand,
  keysCommand,
  importCommand,
  exportCommand,
  backupCommand,
  restoreCommand,
  migrateCommand,
  demoCommand,
  mockCommand,
]

let overview = """
  Tocsin is a self-hosted alert gateway.

  Usage: tocsin COMMAND [OPTIONS]

  \(table(commands.map { TableRow(label: $0.name, text: $0.summary) }))

  `tocsin COMMAND --help` lists a command's options, and `tocsin --version` prints the version.
  """

// A file that reaches its size limit is then a failed write, as on a full disk, and not the end of the process.
signal(SIGXFSZ, SIG_IGN)

var words = Array(CommandLine.arguments.dropFirst())
if words.first == "help", words.count > 1 { words = [words[1], "--help"] }
do {
  switch words.first {
  case nil: throw UsageError(overview)
  case "--help", "-h", "help": say(overview)
  case "--version": say("tocsin \(Release.version)")
  case let name?: try await Command.named(name, among: commands).run(words.dropFirst())
  }
} catch {
  File.standardError.print(words.isEmpty ? "\(error)" : "tocsin: \(error)")
  exit(error is UsageError ? UsageError.exitStatus : EXIT_FAILURE)
}
