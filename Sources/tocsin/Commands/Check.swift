import TocsinServing
import TocsinSupport

let checkCommand = Command(
  name: "check", summary: "Test the configuration, the keys and the connections", options: [.config], action: check)

private func check(_ arguments: Arguments) async throws {
  let configuration = try arguments.configuration()
  say("ok       \(arguments.configurationFile) is valid.")
  var faults = 0
  for finding in await Checkup(configuration).findings {
    switch finding {
    case .good(let text):
      say("ok       \(text)")
    case .warning(let text):
      say("warning  \(text)")
    case .fault(let text):
      faults += 1
      File.standardError.print("fault    \(text)")
    }
  }
  guard faults == 0 else { throw Problem.invalid("\(faults) \(faults == 1 ? "thing needs" : "things need") fixing.") }
}
