import Foundation

/// The errands that wait on disk, each in a file of its own.
struct Outbox: Sendable {
  struct Letter: Sendable {
    /// Names sort by the time of writing.
    let name: String
    let errand: Errand
  }

  /// Letters in one tray. Beyond that, the oldest are dropped.
  private static let trayLimit = 5000

  let folder: PrivateFolder

  func letter(for errand: Errand) -> Letter {
    let microseconds = Int64(Date().timeIntervalSince1970 * 1_000_000)
    return Letter(name: "\(microseconds)-\(UUID().uuidString)", errand: errand)
  }

  func keep(_ letter: Letter) throws {
    let tray = folder.subfolder(letter.errand.tray.rawValue)
    try tray.write(letter.errand, as: letter.name)
    tray.names().dropLast(Self.trayLimit).forEach(tray.remove)
  }

  /// The oldest first.
  func letters(in tray: Errand.Tray, limit: Int = .max) -> [Letter] {
    let files = folder.subfolder(tray.rawValue)
    var letters: [Letter] = []
    for name in files.names() where letters.count < limit {
      if let errand: Errand = try? files.read(name) { letters.append(Letter(name: name, errand: errand)) }
    }
    return letters
  }

  func holds(_ letter: Letter) -> Bool {
    folder.subfolder(letter.errand.tray.rawValue).names().contains(letter.name)
  }

  func remove(_ letter: Letter) {
    folder.subfolder(letter.errand.tray.rawValue).remove(letter.name)
  }

  var isEmpty: Bool { Errand.Tray.allCases.allSatisfy { letters(in: $0, limit: 1).isEmpty } }

  var all: [Letter] { Errand.Tray.allCases.flatMap { letters(in: $0) } }
}
