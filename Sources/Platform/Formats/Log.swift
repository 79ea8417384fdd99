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
    (threshold, self.sink) = (level.rank, sink)
  }

  package static let silent = Log(level: .error) { _ in }

  package func debug(_ message: String, _ fields: @autoclosure () -> JSON = [:]) { write(.debug, message, fields) }
  package func info(_ message: String, _ fields: @autoclosure () -> JSON = [:]) { write(.info, message, fields) }
  package func warning(_ message: String, _ fields: @autoclosure () -> JSON = [:]) { write(.warning, message, fields) }
  package func error(_ message: String, _ fields: @autoclosure () -> JSON = [:]) { write(.error, message, fields) }

  private func write(_ level: Level, _ message: String, _ fields: () -> JSON) {
    guard level.rank >= threshold else { return }
    let head: JSON = ["time": SystemClock().now.precise, "level": level.rawValue, "message": message]
    sink(JSON.object((head.members ?? []) + (fields().compacted.members ?? [])).description)
  }
}
