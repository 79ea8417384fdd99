import TocsinStore
import TocsinWording

/// What someone who calls for help is told at once: how many people are being called, and the same in words.
package struct HelpAnswer: Encodable, Sendable {
  /// What every way to call for help says when it reaches nobody.
  package static let phrases = PhraseBook(
    yaml: """
      help.nobody.title: {en: Nobody can be reached, ca: No es pot avisar ningú, es: No se puede avisar a nadie}
      help.nobody.body:
        en: "Nobody can be reached for you, so nobody is coming. Call the emergency number{number} now."
        ca: "No es pot avisar ningú, així que no ve ningú. Truqueu ara al número d’emergències{number}."
        es: "No se puede avisar a nadie, así que no viene nadie. Llame ahora al número de emergencias{number}."
      help.call_emergency:
        en: "Call the emergency number{number}."
        ca: "Truqueu al número d’emergències{number}."
        es: "Llame al número de emergencias{number}."
      """)

  let called: Int
  let message: String
  @Nullable var emergencyNumber: String?

  package init(
    called: Int, phrase: String, from book: PhraseBook, _ values: [String: String] = [:], for request: RequestContext
  ) {
    let caller = request.caller
    let language = caller.device?.language ?? caller.signIn?.person.language ?? request.browserLanguage
    let allValues = request.installation.emergencyPhraseValues.merging(values) { _, given in given }
    self.called = called
    message = book.fill(phrase, in: language, allValues)
    emergencyNumber = request.installation.options.emergencyNumber
  }
}

extension Installation {
  /// Fills `{number}` in a phrase such as "Call the emergency number{number}.", with nothing if none is configured.
  package var emergencyPhraseValues: [String: String] {
    ["number": options.emergencyNumber.map { " " + $0 } ?? ""]
  }
}
