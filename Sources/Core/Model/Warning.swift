/// One way in which someone would go untold, in words that give the operator the cure.
package struct Warning: Equatable, Sendable {
  /// Stable, for programs.
  package let code: String
  package let text: String
  /// Whether something has broken, so that the server's state is `degraded`. Otherwise a part of the set-up is missing.
  package let isBreakdown: Bool

  package static func breakdown(_ code: String, _ text: String) -> Warning {
    Warning(code: code, text: text, isBreakdown: true)
  }

  package static func gap(_ code: String, _ text: String) -> Warning {
    Warning(code: code, text: text, isBreakdown: false)
  }
}
