/// The number of a stored row, with the type of what it stands for, so that a person cannot be taken for a device.
@usableFromInline package struct RowID<Subject>: Hashable, Comparable, Sendable {
  @usableFromInline package let row: Int64

  @inlinable package init(row: Int64) {
    self.row = row
  }

  /// Below every real id. Something that is not stored yet has it, and a rising list starts after it.
  @inlinable package static var lowest: RowID { RowID(row: 0) }
  /// Above every real id. A falling list starts before it.
  @inlinable package static var highest: RowID { RowID(row: .max) }

  /// The id after this one. The highest has none, and stays what it is.
  @inlinable package var next: RowID { row == .max ? self : RowID(row: row + 1) }

  @inlinable package static func == (left: RowID, right: RowID) -> Bool { left.row == right.row }
  @inlinable package static func < (left: RowID, right: RowID) -> Bool { left.row < right.row }
  @inlinable package func hash(into hasher: inout Hasher) { hasher.combine(row) }
}

extension RowID: CustomStringConvertible {
  /// The bare number, for logs and for keys. It is never an id that the API gives out.
  @usableFromInline package var description: String { String(row) }
}
