import FoundationEssentials
import TocsinFormats
import TocsinServing
import TocsinSupport

/// What a command was given: its operands, the values of its options, and the environment.
struct Arguments {
  var operands: [String] = []
  var values: [String: [String]] = [:]
  let environment = ProcessInfo.processInfo.environment

  /// An option's value. Of several, the last counts.
  func text(_ name: String) -> String? { values[name]?.last }

  /// An option as a field, so that a wrong value gets the same words as in the API.
  subscript(name: String) -> Field? { text(name).map { Field($0.json, at: "--\(name)", isTextual: true) } }

  func has(_ flag: String) throws -> Bool { try self[flag]?.bool() ?? false }

  var namedConfiguration: String? { text("config") ?? environment["TOCSIN_CONFIG"] }

  var configurationFile: String {
    if let namedConfiguration { return namedConfiguration }
    let isLocal = File.exists("tocsin.yaml") || !File.exists("/etc/tocsin")
    return isLocal ? "tocsin.yaml" : "/etc/tocsin/tocsin.yaml"
  }

  func configuration() throws -> Configuration {
    guard File.exists(configurationFile) else {
      throw Problem.invalid(
        "\(configurationFile) does not exist, or is not yours to read. "
          + "Name the configuration with --config, or make one with `tocsin init`.")
    }
    return try Configuration(file: configurationFile, environment: environment)
  }
}
