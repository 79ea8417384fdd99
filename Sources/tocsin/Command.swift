import TocsinFormats
import TocsinSupport

struct UsageError: Error, CustomStringConvertible {
  static let exitStatus: Int32 = 2

  let description: String

  init(_ description: String) { self.description = description }
}

struct Option {
  let name: String
  /// What its value is called. Nil for a flag.
  let value: String?
  let help: String

  init(_ name: String, _ value: String? = nil, _ help: String) {
    self.name = name
    self.value = value
    self.help = help
  }

  static let config = Option(
    "config", "FILE", "The configuration. Default: $TOCSIN_CONFIG, tocsin.yaml, or /etc/tocsin/tocsin.yaml")
  static let json = Option("json", nil, "Print the server's answer as JSON, and nothing else")
  static let idempotencyKey = Option("idempotency-key", "KEY", "Makes it safe to run the command again")
}

struct Command {
  let name: String
  /// The operands as the help shows them. One in square brackets may be left out.
  var operands = ""
  let summary: String
  let options: [Option]
  let action: @Sendable (Arguments) async throws -> Void

  static func named(_ name: String, among commands: [Command]) throws -> Command {
    if let command = commands.first(where: { $0.name == name }) { return command }
    let closest = closestSpelling(to: name, among: commands.map(\.name))
    let hint = closest.map { "Did you mean `\($0)`?" } ?? "See `tocsin --help`."
    throw UsageError("\(name.quoted) is not a command. \(hint)")
  }

  func run(_ words: ArraySlice<String>) async throws {
    let optionWords = words.prefix { $0 != "--" }
    if optionWords.contains("--help") || optionWords.contains("-h") { return say(help) }
    let arguments = try parse(words)
    guard operandCounts.contains(arguments.operands.count) else {
      throw UsageError("\(usage)\nPut quotes around text with spaces. See `tocsin \(name) --help`.")
    }
    try await action(arguments)
  }

  private var usage: String { "Usage: tocsin \(name) [OPTIONS] \(operands)".trimmed }

  private var help: String {
    let rows = options.map { TableRow(label: "--\($0.name) \($0.value ?? "")", text: $0.help) }
    return "\(summary).\n\n\(usage)\n\n\(table(rows))"
  }

  private var operandCounts: ClosedRange<Int> {
    let slots = operands.split(separator: " ")
    let required = slots.count { !$0.hasPrefix("[") }
    return required...slots.count
  }

  /// Reads `--name value`, `--name=value` and `--flag`. All that follows `--` is an operand.
  private func parse(_ words: ArraySlice<String>) throws -> Arguments {
    var arguments = Arguments()
    var rest = words
    while let word = rest.popFirst(), word != "--" {
      guard word.hasPrefix("--") else {
        arguments.operands.append(word)
        continue
      }
      let undashed = word.dropFirst(2)
      let assignment = undashed.cut(at: "=")
      let option = try option(named: assignment?.before ?? String(undashed))
      let isFlag = option.value == nil
      guard let value = assignment?.after ?? (isFlag ? "true" : rest.popFirst()) else {
        throw UsageError("--\(option.name) needs a value: \(option.value ?? "")")
      }
      arguments.values[option.name, default: []].append(value)
    }
    arguments.operands += rest
    return arguments
  }

  private func option(named given: String) throws -> Option {
    if let option = options.first(where: { $0.name == given }) { return option }
    let closest = closestSpelling(to: given, among: options.map(\.name))
    let hint = closest.map { "Did you mean --\($0)?" } ?? "See `tocsin \(name) --help`."
    throw UsageError("`\(name)` has no option --\(given). \(hint)")
  }
}
