import TocsinSupport

/// Writes one JSON object per line. Callers pass ids and counts: never a token, a secret or a position.
package struct Log: Sendable {
  package enum Level: String, CaseIterable, Sendable {
    case debug, info, warning, error

    fileprivate var rank: Int { Self.allCases.firstIndex(of: self) ?? 0 }
  }

  private let threshold: Int
  private let sink: @Sendable (String) -> Void

  package init(level: Level = .info, sink: @escaping @Sendable (String) -> Void = { File.standardError.print($0) }) {
    threshold = level.rank
    self.sink = sink
  }

  package static let silent = Log(level: .error) { _ in }

  package func debug(_ message: String, _ fields: @autoclosure () -> JSON = [:]) { write(.debug, message, fields) }
  package func info(_ message: String, _ fields: @autoclosure () -> JSON = [:]) { write(.info, message, fields) }
  package func warning(_ message: String, _ fields: @autoclosure () -> JSON = [:]) { write(.warning, message, fields) }
  package func error(_ message: String, _ fields: @autoclosure () -> JSON = [:]) { write(.error, message, fields) }

  private func write(_ level: Level, _ message: String, _ fields: () -> JSON) {
    guard level.rank >= threshold else { return }
    var members = [
      JSON.Member("time", .string(SystemClock().now.precise)),
      JSON.Member("level", .string(level.rawValue)),
      JSON.Member("message", .string(message)),
    ]
    members += fields().compacted.members ?? []
    sink(JSON.object(members).description)
  }
}
