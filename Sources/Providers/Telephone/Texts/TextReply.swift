import TocsinSupport

/// What a text that someone has sent to Tocsin means, in any of its languages.
enum TextReply: Equatable {
  case stop, start
  /// "I have read it", which says nothing of being safe.
  case seen
  case yes, no
  case safe
  case help
  case unknown

  /// These count only as the whole message, so that "stop the car, help" silences nobody.
  private static let wholeMessages: [(TextReply, [String])] = [
    (
      .stop,
      ["stop", "stopall", "stop all", "unsubscribe", "cancel", "end", "quit", "optout", "revoke", "baja", "baixa"]
    ),
    (.start, ["start", "unstop", "alta"]),
    (.yes, ["yes", "y", "si"]),
    (.no, ["no", "n"]),
    (
      .seen,
      [
        "ok", "okay", "k", "1", "ack", "seen", "read", "received", "got it", "vale", "visto", "recibido", "leido",
        "de acuerdo", "entendido", "d acord", "vist", "rebut", "llegit", "entesos", "entes",
      ]
    ),
    (
      .safe,
      [
        "safe", "fine", "i am safe", "i m safe", "im safe", "we are safe", "all safe", "i am ok", "i m ok", "im ok",
        "i am fine", "i m fine", "im fine", "bien", "estoy bien", "estamos bien", "todo bien", "a salvo", "salvo",
        "estoy a salvo", "seguro", "segura", "be", "estic be", "estem be", "tot be", "segur", "estic segur",
        "estic segura", "sa i estalvi", "fora de perill",
      ]
    ),
  ]
  /// These count wherever they stand. A needless call to the responders costs less than one that is missed.
  private static let callsForHelp = [
    "sos", "help", "not safe", "unsafe", "not ok", "trapped", "injured", "hurt", "ayuda", "ayudadme", "ayudame",
    "socorro",
    "auxilio", "no estoy bien", "no estoy a salvo", "atrapado", "atrapada", "herido", "herida", "ajuda", "ajudeu",
    "socors", "auxili", "no estic be", "atrapat", "ferit", "ferida",
  ]
  /// Spanish and Catalan have none, since "no necesito ayuda" is one comma away from "no, necesito ayuda".
  private static let denialsOfNeed = ["no help needed", "i don t need help", "i dont need help", "i do not need help"]
  private static let courtesies = ["thanks", "thank", "you", "thx", "gracias", "gracies", "merci"]
  private static let thumbsUp: Unicode.Scalar = "👍"

  /// "All safe?" and "¿Seguro?" ask something, and do not say that their sender is safe.
  init(_ text: String) {
    self.init(words: text)
    if self == .safe || self == .yes, text.contains(where: "?¿".contains) { self = .unknown }
  }

  private init(words text: String) {
    var spaced = " \(text.folded.split { !$0.isLetter && !$0.isNumber }.joined(separator: " ")) "
    for denial in Self.denialsOfNeed where spaced.hasSuffix(" \(denial) ") && spaced != " \(denial) " {
      spaced.removeLast(denial.count + 1)
    }
    let words = spaced.split(separator: " ").map(String.init)
    let message = words.filter { !Self.courtesies.contains($0) }.joined(separator: " ")
    if Self.callsForHelp.contains(where: { spaced.contains(" \($0) ") }) {
      self = .help
    } else if let known = Self.meaning(of: message) {
      self = known
    } else if let (first, rest) = message.cut(at: " "), [.yes, .seen].contains(Self.meaning(of: first)),
      Self.meaning(of: rest) == .safe
    {
      self = .safe
    } else {
      self = message.isEmpty && text.unicodeScalars.contains(Self.thumbsUp) ? .seen : .unknown
    }
  }

  private static func meaning(of message: String) -> TextReply? {
    wholeMessages.first { $0.1.contains(message) }?.0
  }
}
