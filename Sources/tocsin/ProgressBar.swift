import TocsinSupport

/// One line on standard error that redraws itself. It shows only on a terminal.
enum ProgressBar {
  private static let width = 30

  static func show(_ done: Int, of total: Int, _ label: String) {
    guard File.standardError.isTerminal else { return }
    let filled = total > 0 ? (done * width / total).clamped(to: 0...width) : 0
    let bar = String(repeating: "█", count: filled) + String(repeating: "░", count: width - filled)
    File.standardError.print("\r\(bar) \(label)\u{1B}[K", terminator: "")
  }

  static func clear() { if File.standardError.isTerminal { File.standardError.print("\r\u{1B}[K", terminator: "") } }
}
