import TocsinFormats
import TocsinModel

/// CAP's scale, from the least to the worst.
enum Severity: String, CaseIterable, Sendable, JSONRepresentable {
  case unknown, minor, moderate, severe, extreme

  var rank: Int { Self.allCases.firstIndex(of: self) ?? 0 }

  var usualPriority: Priority {
    switch self {
    case .unknown, .minor: .normal
    case .moderate: .high
    case .severe: .urgent
    case .extreme: .emergency
    }
  }
}
