import TocsinFormats
import TocsinSupport

/// One way in which someone would go untold, in words that give the operator the cure.
package struct Warning: Equatable, Sendable, JSONRepresentable {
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

  package var json: JSON { ["code": code, "text": text] }
}

extension Books {
  /// The warnings that follow from what is stored.
  package func warnings() throws -> [Warning] {
    var warnings = try faultWarnings()
    for app in try installation.abandonedApps(in: db) {
      let text = "The app \(app.quoted) has devices on a provider that is not configured. No alert reaches them."
      warnings.append(.gap("app_not_configured", text))
    }
    for hook in installation.hooks.warnings {
      warnings += try hook(self)
    }
    return warnings
  }
}
