import TocsinFormats
import TocsinSupport

/// Every key of the configuration, from which both the check for misspelt keys and the `TOCSIN_*` names follow.
package struct ConfigurationKeys {
  private typealias Path = ArraySlice<String>

  /// It stands for a name that the operator chooses.
  private static let anyName = "*"
  private static let variablePrefix = "TOCSIN_"
  /// The command line's own variables.
  private static let notSettings = ["TOCSIN_CONFIG", "TOCSIN_URL", "TOCSIN_KEY"]

  /// Each is a path with dots, such as `apps.*.apns.topic`.
  package let all: [String]

  init(_ keys: [String]) {
    all = keys
  }

  private var paths: [Path] {
    all.map { key in Path(key.split(separator: ".").map(String.init)) }
  }

  /// Refuses a key that is not known.
  func check(_ root: Field) throws(Problem) {
    try Self.check(root, against: paths)
  }

  private static func check(_ field: Field, against paths: [Path]) throws(Problem) {
    var names: [String] = []
    for name in paths.compactMap(\.first) where !names.contains(name) {
      names.append(name)
    }
    guard !names.isEmpty, field.json != .null else { return }
    if names != [anyName] { try field.only(names) }
    for (name, child) in try field.entries(limit: 200) {
      let below = paths.filter { $0.first == name || $0.first == anyName }
      try check(child, against: below.map { $0.dropFirst() })
    }
  }

  /// `TOCSIN_APPS_CAMPUS_APNS_KEY_FILE` sets `apps.campus.apns.key_file`.
  /// - Returns: The variables that name no key.
  func override(_ document: inout JSON, from environment: [String: String]) -> [String] {
    var unknown: [String] = []
    for (variable, value) in environment.sorted(by: <) {
      guard variable.hasPrefix(Self.variablePrefix), !Self.notSettings.contains(variable) else { continue }
      let name = variable.dropFirst(Self.variablePrefix.count).lowercased()
      let matches = paths.compactMap { Self.match(name, to: $0, in: document) }
      guard let path = matches.first else {
        unknown.append(variable)
        continue
      }
      Self.set(path, to: value.isEmpty ? .null : .string(value), in: &document)
    }
    return unknown
  }

  /// The path with the operator's own name filled in, if the variable's `name` spells it.
  private static func match(_ name: String, to path: Path, in document: JSON) -> Path? {
    guard let gap = path.firstIndex(of: anyName), let section = path.first else {
      return name == path.joined(separator: "_") ? path : nil
    }
    let start = path[..<gap].joined(separator: "_") + "_"
    let end = "_" + path[(gap + 1)...].joined(separator: "_")
    guard name.count > start.count + end.count, name.hasPrefix(start), name.hasSuffix(end) else { return nil }
    let spelt = String(name.dropFirst(start.count).dropLast(end.count))
    let namesInFile = document[section]?.members?.map(\.name) ?? []
    var filled = path
    filled[gap] = namesInFile.first { spellingInVariable(of: $0) == spelt } ?? spelt
    return filled
  }

  private static func spellingInVariable(of name: String) -> String {
    name.lowercased().replacing("-", with: "_").replacing(".", with: "_")
  }

  private static func set(_ path: Path, to value: JSON, in document: inout JSON) {
    guard let name = path.first else {
      document = value
      return
    }
    var child = document[name] ?? [:]
    set(path.dropFirst(), to: value, in: &child)
    document[name] = child
  }
}
