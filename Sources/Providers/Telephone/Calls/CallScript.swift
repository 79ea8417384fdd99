import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport
import TocsinWording

/// What a call says to one person, in TwiML.
struct CallScript {
  enum Key: String {
    case acknowledge = "1"
    case safe = "2"
    case help = "3"
  }

  /// One of Amazon Polly's, which Twilio offers.
  private struct Voice {
    static let english = Voice("Joanna", "en-US")

    let attributes: String

    init(_ name: String, _ language: String) {
      attributes = "voice=\"Polly.\(name)\" language=\"\(language)\""
    }
  }

  static let nothing = "<Response/>"

  /// Bytes. Twilio takes a script of 4,000 characters.
  private static let scriptLimit = 4000
  private static let cuttingStep = 100
  /// Seconds for which a call waits for a key.
  private static let keyWait = 8
  /// Twilio's basic voices know few languages, and a voice that does not speak the language can fail the call.
  private static let voices = [
    "ar": Voice("Zeina", "arb"), "ca": Voice("Arlet-Neural", "ca-ES"), "da": Voice("Naja", "da-DK"),
    "de": Voice("Marlene", "de-DE"), "en": Voice.english, "en-GB": Voice("Amy", "en-GB"),
    "es": Voice("Conchita", "es-ES"),
    "es-MX": Voice("Mia", "es-MX"), "fr": Voice("Celine", "fr-FR"), "it": Voice("Carla", "it-IT"),
    "ja": Voice("Mizuki", "ja-JP"), "ko": Voice("Seoyeon", "ko-KR"), "nb": Voice("Liv", "nb-NO"),
    "nl": Voice("Lotte", "nl-NL"), "pl": Voice("Ewa", "pl-PL"), "pt": Voice("Ines", "pt-PT"),
    "pt-BR": Voice("Vitoria", "pt-BR"), "ru": Voice("Tatyana", "ru-RU"), "sv": Voice("Astrid", "sv-SE"),
    "zh": Voice("Zhiyu", "cmn-CN"),
  ]

  let language: String?

  /// The alert twice, each time with the keys that answer it.
  func announce(_ copy: AlertCopy, keysTo url: String) -> String {
    // An alert's main text is in no stated language, and is most likely in that of those whom it is sent to.
    let wanted = copy.textLanguage ?? PhraseBook.language(for: language)
    let hasVoice = Language.closest(to: wanted, among: Self.voices.keys) != nil
    let text = hasVoice ? copy.text : copy.fallbackText
    let voice = hasVoice ? wanted : "en"
    let whole = [text.title, text.body].compactMap { $0 }.joined(separator: ". ")
    func script(saying words: String, times: Int) -> String {
      let once = gather(say(words, in: voice) + instructions(asksCheckIn: copy.request == .checkIn), keysTo: url)
      return "<Response>\(String(repeating: once, count: times))</Response>"
    }
    let twice = script(saying: whole, times: 2)
    guard twice.utf8.count > Self.scriptLimit else { return twice }
    let sizes = stride(from: Self.scriptLimit, to: 0, by: -Self.cuttingStep)
    return sizes.lazy.map { script(saying: whole.cut(to: $0), times: 1) }.first { $0.utf8.count <= Self.scriptLimit }
      ?? Self.nothing
  }

  /// For a key that means nothing.
  func askAgain(asksCheckIn: Bool, keysTo url: String) -> String {
    "<Response>\(gather(instructions(asksCheckIn: asksCheckIn), keysTo: url))</Response>"
  }

  /// - Parameter news: Without it, the person is thanked.
  func farewell(saying news: String?) -> String {
    "<Response>\(sayInOwnWords(news ?? TelephoneProvider.phrases.fill("call.thanks", in: language)))</Response>"
  }

  private func instructions(asksCheckIn: Bool) -> String {
    sayInOwnWords(TelephoneProvider.phrases.fill(asksCheckIn ? "call.check_in" : "call.acknowledge", in: language))
  }

  private func gather(_ speech: String, keysTo url: String) -> String {
    "<Gather numDigits=\"1\" timeout=\"\(Self.keyWait)\" action=\"\(Markup.escaped(url))\">\(speech)</Gather>"
  }

  private func sayInOwnWords(_ words: String) -> String {
    say(words, in: PhraseBook.language(for: language))
  }

  private func say(_ words: String, in tag: String) -> String {
    let voice = Language.closest(to: tag, among: Self.voices.keys).flatMap { Self.voices[$0] } ?? .english
    return "<Say \(voice.attributes)>\(Markup.escaped(words))</Say>"
  }
}
