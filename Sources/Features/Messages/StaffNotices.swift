import TocsinModel
import TocsinStore
import TocsinSupport
import TocsinWording

extension AppTransaction {
  var staffNotices: StaffNotices { StaffNotices(transaction: self) }
}

/// Tells staff that something waits for them in the console. A later notice replaces the one before it on the phone.
struct StaffNotices: TransactionScoped {
  /// Bytes of a report that its notice quotes.
  private static let excerptLimit = 200

  let transaction: AppTransaction

  /// - Returns: How many publishers can be told.
  func tellOfHazard(_ text: String) throws -> Int {
    let values = ["text": text.cut(to: Self.excerptLimit)]
    let publishers = try staff(with: .publisher)
    try tell(publishers, of: "hazard", values, page: "review", at: .high)
    return try transaction.reachability.byAnyMeans(among: publishers).count
  }

  func tellOfFeedback() throws {
    try tell(staff(with: .admin), of: "feedback", [:], page: "feedback", at: .low)
  }

  /// Those with a scope see neither hazards nor feedback.
  private func staff(with role: Role) throws -> [Person.ID] {
    let principals = try transaction.people.staff().map { Principal($0, ids: ids) }
    return principals.filter { $0.grant.allows(role) && $0.grant.scope == nil }.compactMap(\.person)
  }

  private func tell(
    _ people: [Person.ID], of kind: String, _ values: [String: String], page: String, at priority: Priority
  ) throws {
    guard !people.isEmpty else { return }
    var content = Content(phrase: kind, from: Self.phrases, kind: kind, values)
    content.data = ["url": "\(installation.url)/console#/\(page)"]
    content.apple.collapse(withOwn: kind)
    let notice = try transaction.publishing.sendPersonalAlert(content, to: Audience(people: people), priority: priority)
    try transaction.letters.send(notice, toThoseWithoutPushAmong: people)
  }

  private static let phrases = PhraseBook(
    yaml: #"""
      hazard.title: {en: A hazard has been reported, ca: S’ha comunicat un perill, es: Se ha comunicado un peligro}
      hazard.body:
        en: "“{text}” Those nearby are told only once you confirm it."
        ca: "«{text}» No s’avisarà els qui són a prop fins que ho confirmeu."
        es: "«{text}» No se avisará a quienes están cerca hasta que usted lo confirme."
      feedback.title: {en: There is feedback, ca: Hi ha comentaris, es: Hay comentarios}
      feedback.body:
        en: Someone has written about the web app. Read it in the console.
        ca: Algú ha escrit sobre l’aplicació web. Llegiu-ho a la consola.
        es: Alguien ha escrito sobre la aplicación web. Léalo en la consola.
      """#)
}
