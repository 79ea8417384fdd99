import FoundationEssentials
import Server
import TocsinFormats
import TocsinSupport

struct UsageError: Error, CustomStringConvertible {
  let description: String

  init(_ description: String) { self.description = description }
}

struct Option {
  let name: String
  /// What its value is called. Nil for a flag.
  let value: String?
  let help: String

  init(_ name: String, _ value: String? = nil, _ help: String) {
    (self.name, self.value, self.help) = (name, value, help)
  }

  static let config = Option(
    "config", "FILE", "The configuration. Default: $TOCSIN_CONFIG, tocsin.yaml, or /etc/tocsin/tocsin.yaml")
}

struct Command {
  let name: String
  var operands = ""
  let summary: String
  let options: [Option]
  let action: @Sendable (Arguments) async throws -> Void

  static func named(_ name: String, among commands: [Command]) throws -> Command {
    guard let command = commands.first(where: { $0.name == name }) else {
      let hint =
        closestSpelling(to: name, among: commands.map(\.name)).map { "Did you mean `\($0)`?" } ?? "See `tocsin --help`."
      throw UsageError("\(name.quoted) is not a command. \(hint)")
    }
    return command
  }

  private var usage: String { "Usage: tocsin \(name) [OPTIONS] \(operands)".trimmed }

  func run(_ words: ArraySlice<String>) async throws {
    guard !words.prefix(while: { $0 != "--" }).contains(where: { $0 == "--help" || $0 == "-h" }) else {
      let rows = options.map { ("--\($0.name) \($0.value ?? "")", $0.help) }
      return File.standardOutput.print("\(summary).\n\n\(usage)\n\n\(table(rows))")
    }
    let arguments = try parse(words)
    let slots = operands.split(separator: " ")
    guard (slots.count { !$0.hasPrefix("[") }...slots.count).contains(arguments.operands.count) else {
      throw UsageError("\(usage)\nPut quotes around text with spaces. See `tocsin \(name) --help`.")
    }
    try await action(arguments)
  }

  private func parse(_ words: ArraySlice<String>) throws -> Arguments {
    var (arguments, rest) = (Arguments(), words)
    while let word = rest.popFirst() {
      guard word.hasPrefix("--") else {
        arguments.operands.append(word)
        continue
      }
      guard word != "--" else { break }
      let (given, attached) =
        word.dropFirst(2).cut(at: "=").map { ($0, Optional($1)) } ?? (String(word.dropFirst(2)), nil)
      guard let option = options.first(where: { $0.name == given }) else {
        let hint = closestSpelling(to: given, among: options.map(\.name)).map { "Did you mean --\($0)?" }
        throw UsageError("`\(name)` has no option --\(given). \(hint ?? "See `tocsin \(name) --help`.")")
      }
      guard let value = attached ?? (option.value == nil ? "true" : rest.popFirst()) else {
        throw UsageError("--\(given) needs a value: \(option.value ?? "")")
      }
      arguments.values[given, default: []].append(value)
    }
    arguments.operands += rest
    return arguments
  }
}

struct Arguments {
  var operands: [String] = []
  var values: [String: [String]] = [:]
  let environment = ProcessInfo.processInfo.environment

  func text(_ name: String) -> String? { values[name]?.last }

  /// An option as a field, so that a wrong value gets the same words as in the API.
  subscript(name: String) -> Field? { text(name).map { Field($0.json, at: "--\(name)", isTextual: true) } }

  func has(_ flag: String) throws -> Bool { try self[flag]?.bool() ?? false }

  var namedConfiguration: String? { text("config") ?? environment["TOCSIN_CONFIG"] }

  var configurationFile: String {
    namedConfiguration
      ?? (File.exists("tocsin.yaml") || !File.exists("/etc/tocsin") ? "tocsin.yaml" : "/etc/tocsin/tocsin.yaml")
  }

  func configuration() throws -> Configuration {
    guard File.exists(configurationFile) else {
      throw Problem.invalid(
        "\(configurationFile) does not exist, or is not yours to read. Name the configuration with --config, or make one with `tocsin init`."
      )
    }
    return try Configuration(file: configurationFile, environment: environment)
  }
}

func table(_ rows: [(String, String)]) -> String {
  let width = rows.map(\.0.count).max() ?? 0
  return rows.map { "  \($0)\(String(repeating: " ", count: width - $0.count))  \($1)" }.joined(separator: "\n")
}

func say(_ text: String) { File.standardOutput.print(text) }
