import TocsinModel
import TocsinStore
import TocsinTelephony

extension Person {
  /// A responder can try a number that was never verified, which Tocsin itself would not use.
  var numberToRing: String? { number?.description ?? phone }
}

extension AppTransaction {
  /// In the order given. Nil for a device that is nobody's, and for a person with no number.
  func numbers(of respondents: [Respondent]) throws -> [String?] {
    let found = try people.all(Set(respondents.compactMap(\.person)))
    let numbers = Dictionary(uniqueKeysWithValues: found.map { ($0.id, $0.numberToRing) })
    return respondents.map { $0.person.flatMap { numbers[$0] ?? nil } }
  }
}
