import TocsinModel
import TocsinStore

extension Letters {
  /// Mails a person a secret link, in their language.
  func sendLink(for purpose: TicketPurpose, to person: Person) throws {
    let content = Content(phrase: "mail.\(purpose.name)", from: AccountsFeature.phrases, kind: "")
    try send(content.text(for: person.language), to: person, linkFor: purpose)
  }
}
