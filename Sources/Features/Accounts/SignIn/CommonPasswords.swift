import TocsinSupport
import TocsinWording

/// The passwords that anyone would try first. `Templates/common-passwords.txt` names their source.
enum CommonPasswords {
  private static let all: Set<String> = {
    let lines = Templates.all["common-passwords.txt"]?.split(separator: UInt8(ascii: "\n")) ?? []
    return Set(lines.map(\.text).filter { !$0.hasPrefix("# ") })
  }()

  /// Letter case makes no difference.
  static func contains(_ password: String) -> Bool { all.contains(password.lowercased()) }
}
