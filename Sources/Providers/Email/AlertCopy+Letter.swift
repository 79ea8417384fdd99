import TocsinStore
import TocsinWording

extension AlertCopy {
  /// The text of the email, which ends with the link by which its reader answers.
  var letter: String {
    var paragraphs = [text.body]
    if let url { paragraphs.append(url) }
    if !isAllClear {
      let invitation = EmailProvider.phrases.fill(request == .checkIn ? "check_in" : "acknowledge", in: language)
      paragraphs.append("\(invitation)\n\(answerURL)")
    }
    return paragraphs.joined(separator: "\n\n")
  }
}

extension EmailProvider {
  static let phrases = PhraseBook(
    yaml: """
      acknowledge:
        en: "Tell us that you have read this:"
        ca: "Confirmeu que ho heu llegit:"
        es: "Confirme que lo ha leído:"
      check_in:
        en: "Are you safe? Answer here:"
        ca: "Esteu bé? Responeu aquí:"
        es: "¿Está a salvo? Responda aquí:"
      """)
}
