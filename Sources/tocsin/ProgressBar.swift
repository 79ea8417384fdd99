import TocsinSupport

/// One line on standard error that redraws itself. It shows only on a terminal.
enum ProgressBar {
  /// The bar's length in characters.
  private static let width = 30
  private static let eraseRestOfLine = "\u{1B}[K"

  static func show(_ done: Int, of total: Int, _ label: String) {
    guard File.standardError.isTerminal else { return }
    let filled = total > 0 ? (done * width / total).clamped(to: 0...width) : 0
    let bar = String(repeating: "█", count: filled) + String(repeating: "░", count: width - filled)
    File.standardError.print("\r\(bar) \(label)\(eraseRestOfLine)", terminator: "")
  }

  static func clear() {
    guard File.standardError.isTerminal else { return }
    File.standardError.print("\r\(eraseRestOfLine)", terminator: "")
  }
}
