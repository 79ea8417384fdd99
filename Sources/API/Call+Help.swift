import Alerts
import TocsinFormats
import TocsinSupport
import TocsinWording

extension Call {
  /// What someone who asks for help is told at once: how many people are being called, and the same in words.
  package func helpAnswer(called: Int, phrase: String, _ values: [String: String] = [:]) -> JSON {
    let browserLanguage = try? language(in: Field([:]))
    let language = caller.device?.language ?? caller.signIn?.person.language ?? browserLanguage
    let allValues = installation.emergencyPhraseValues.merging(values) { $1 }
    return [
      "called": called, "message": Phrases.fill(phrase, in: language, allValues),
      "emergency_number": installation.emergencyNumber,
    ]
  }
}
