/// A short secret that one person reads out and another types.
enum TypedCode {
  /// It lacks the letters and digits that are mistaken for each other.
  private static let alphabet = Array("23456789ABCDEFGHJKMNPQRSTUVWXYZ")

  static func random(length: Int = 8) -> String {
    String((0..<length).compactMap { _ in alphabet.randomElement() })
  }

  /// The code in what someone has typed.
  static func plain(_ typed: String) -> String {
    typed.uppercased().filter { $0.isLetter || $0.isNumber }
  }
}
