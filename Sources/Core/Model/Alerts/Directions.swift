import TocsinGeo
import TocsinSupport

/// Words the way to the nearest place of one kind, in a line that needs no escape in JSON.
package struct Directions {
  /// Appends the line for someone at a point, or nothing if no place is near.
  /// - Parameters:
  ///   - isSure: Whether the point is recent and sharp.
  ///   - language: A position in the list of languages that was asked for.
  package typealias Writer = (_ point: Coordinate, _ isSure: Bool, _ language: Int, _ line: inout Bytes) -> Void

  /// Bytes that a line takes at most.
  package static let lineLimit = 300

  package let write: Writer

  package init(write: @escaping Writer) {
    self.write = write
  }

  package func line(from point: Coordinate, language: Int = 0) -> String? {
    var line = Bytes()
    write(point, true, language, &line)
    return line.text.nonEmpty
  }
}
