import TocsinModel
import TocsinSupport

/// The secret in the link by which the reader of one message answers it.
package enum AnswerLink: PubliclyIdentified {
  package static let publicIDKind = PublicIDKind(22, noun: "link")
}

/// An alert as one person is to read or hear it.
package struct AlertCopy: Sendable {
  /// What the reader is asked to do.
  package enum Request: Sendable {
    case acknowledgement, checkIn
  }

  package let text: Text
  /// The English translation or else the main text, for a way that cannot carry the reader's language.
  package let fallbackText: Text
  /// The reader's.
  package let language: String?
  /// The language of `text`, as far as that can be told. Beside translations with no English, it is taken for English.
  package let textLanguage: String?
  /// Nil if nothing depends on an answer.
  package let request: Request?
  package let isAllClear: Bool
  /// The page that the alert itself leads to.
  package let url: String?
  /// Whether the alert is about a person whom that page shows. Even a text then carries the address.
  package let isAboutPerson: Bool
  /// The page on which this reader answers.
  package let answerURL: String

  init(
    _ revision: Revision, isRepeated: Bool, language: String?, message: OutgoingMessage.ID,
    in installation: Installation
  ) {
    let content = revision.content
    self.language = language
    text = content.text(for: language)
    fallbackText = content.text(for: "en")
    let translated = Language.closest(to: language, among: content.translations.keys)
    // A reader who has no translation gets the main text, which the other languages were translated from.
    textLanguage = translated ?? (content.translations.isEmpty || content.translations["en"] != nil ? nil : "en")
    isAllClear = revision.scope == .reached
    url = content.link
    isAboutPerson = content.data["person"] != nil
    answerURL = "\(installation.url)/answer/\(installation.ids.text(RowID<AnswerLink>(row: message.row)))"
    if content.asksCheckIn {
      request = .checkIn
    } else if !isAllClear, isRepeated || content.hasStepUnlessAcknowledged {
      request = .acknowledgement
    } else {
      request = nil
    }
  }
}

extension Content {
  fileprivate var hasStepUnlessAcknowledged: Bool { reach.contains { $0.unless == .acknowledged } }
}

extension Alert {
  /// Whether its messages ask their reader to acknowledge or to check in.
  package var asksForAnswer: Bool {
    revision.content.asksCheckIn || repetition != nil || revision.content.hasStepUnlessAcknowledged
  }
}
