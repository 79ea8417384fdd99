import TocsinCryptography
import TocsinSupport

/// Tells the public ids of one kind of thing from those of all others.
package struct PublicIDKind: Sendable {
  /// It is a part of every id that was given out, so it never changes and is never used for another kind.
  /// Take the number after the highest that any `PublicIDKind` has.
  let number: UInt64
  /// What "There is no such …" calls the thing.
  package let noun: String

  package init(_ number: UInt64, noun: String) {
    self.number = number
    self.noun = noun
  }
}

/// Something whose id the API gives out.
package protocol PubliclyIdentified {
  static var publicIDKind: PublicIDKind { get }
}

/// Turns row numbers into ids that cannot be guessed or counted, and back, with no index to keep.
package struct PublicIDs: Sendable {
  /// The length of every id and cursor.
  package static let length = 32
  /// The kind of the cursors of release 0.1, which name no list.
  private static let unboundCursor: UInt64 = 4
  /// Set in the tag of every list, which keeps it apart from every `PublicIDKind`.
  private static let listBit: UInt64 = 1 << 63

  private let cipher: BlockCipher

  package init(key: Bytes) throws {
    cipher = try BlockCipher(key: key)
  }

  package func text<Subject: PubliclyIdentified>(_ id: RowID<Subject>) -> String {
    text(ofRow: id.row, kind: Subject.publicIDKind)
  }

  package func text(ofRow row: Int64, kind: PublicIDKind) -> String {
    seal(row, under: kind.number)
  }

  /// Nil for anything that `text` did not make for this kind.
  package func parse<Subject: PubliclyIdentified>(_ text: some StringProtocol, as subject: Subject.Type = Subject.self)
    -> RowID<Subject>?
  {
    guard let row = open(text, under: Subject.publicIDKind.number) else { return nil }
    return RowID(row: row)
  }

  /// A cursor that only the list of that name takes.
  package func cursor(at position: Int64, in list: String) -> String {
    seal(position, under: Self.tag(of: list))
  }

  /// Nil for anything that `cursor` did not make for this list.
  package func position(ofCursor text: String, in list: String) -> Int64? {
    if let position = open(text, under: Self.tag(of: list)) { return position }
    // A cursor that names no list counts only at a position that every list can take.
    guard let position = open(text, under: Self.unboundCursor), position >= 0 else { return nil }
    return position
  }

  private static func tag(of list: String) -> UInt64 {
    UInt64(bigEndianBytes: sha256(list.bytes).prefix(8)) | listBit
  }

  private func seal(_ number: Int64, under tag: UInt64) -> String {
    let block = UInt128(tag) << 64 | UInt128(UInt64(bitPattern: number))
    return cipher.encrypt(block).bigEndianBytes.hex
  }

  private func open(_ text: some StringProtocol, under tag: UInt64) -> Int64? {
    guard text.utf8.count == Self.length, let bytes = Bytes(hex: text.utf8) else { return nil }
    let block = cipher.decrypt(UInt128(bigEndianBytes: bytes))
    return block >> 64 == tag ? Int64(truncatingIfNeeded: block) : nil
  }
}
