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

  /// True or nil, so that a flag that is not set is left out of a request.
  func flag(_ name: String) throws -> Bool? { try has(name) ? true : nil }

  /// The operand at that place as an alert's body. A dash stands for standard input.
  func body(at place: Int) throws -> String? {
    let operand = operands.dropFirst(place).first
    guard operand == "-" else { return operand }
    let text = try TextDecoder.decode(File.contents(of: "/dev/stdin")).text.trimmed
    guard !text.isEmpty else { throw UsageError("Standard input is empty, so there is nothing to send.") }
    guard !text.utf8.contains(0) else { throw UsageError("Standard input holds a NUL character, so it is not text.") }
    return text
  }

  func port(_ name: String) throws -> UInt16? {
    try self[name].map { UInt16(clamping: try $0.int(0...Int(UInt16.max))) }
  }

  /// The values of an option that may be repeated, and whose values may also be parted by commas.
  func list(_ name: String) -> [String]? {
    values[name]?.flatMap { $0.split(separator: ",").map(\.trimmed) }
  }

  /// Some options as one object. Each option has the prefix and a member's name, with hyphens for its underscores.
  func fields(_ names: [String], prefix: String = "") -> Field {
    var members: [JSON.Member] = []
    for name in names {
      guard let value = text(prefix + name.replacing("_", with: "-")) else { continue }
      members.append(JSON.Member(name, value.json))
    }
    return Field(.object(members), isTextual: true)
  }

  /// Throws if one of the options was given, since it would have no effect.
  func refuse(_ options: [Option], because reason: String) throws {
    guard let given = options.first(where: { values[$0.name] != nil }) else { return }
    throw UsageError("--\(given.name) \(reason)")
  }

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
