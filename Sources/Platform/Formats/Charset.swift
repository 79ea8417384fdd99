import TocsinSupport

/// An encoding that a user has named.
package struct Charset: Sendable {
  /// Windows extends these encodings, and what is saved under the older name often holds the newer characters.
  private static let extensions = [
    "shiftjis": "CP932", "sjis": "CP932", "gb2312": "GB18030", "gbk": "GB18030", "euckr": "CP949", "big5": "CP950",
    "iso88591": "WINDOWS-1252", "latin1": "WINDOWS-1252",
  ]

  /// As the user wrote it.
  package let name: String
  package let iconvName: String

  package init(_ field: Field) throws(Problem) {
    name = try field.string(limit: 40).trimmed
    iconvName = Self.extensions[name.lowercased().filter { $0.isLetter || $0.isNumber }] ?? name
    // A slash would pass an option to iconv.
    guard !name.isEmpty, !name.contains("/"), Transcoder(from: iconvName) != nil else {
      throw field.refusal("is no encoding that is known here. Write a name such as UTF-8, Shift_JIS or windows-1251.")
    }
  }
}
