import TocsinFormats

extension JSON {
  /// A member of an answer as text, which is empty if the member is missing.
  func text(of name: String) -> String { self[name]?.string ?? "" }

  /// A member of an answer as a list of texts, which is empty if the member is missing.
  func texts(of name: String) -> [String] { self[name]?.array?.compactMap(\.string) ?? [] }

  /// A member of an answer as a whole number, which is zero if the member is missing.
  func number(of name: String) -> Int { self[name]?.int ?? 0 }
}
