/// How one language speaks of a test. Phrases are lists of words, as `Clause` splits them.
struct TestVocabulary: Sendable {
  /// Names for a test message, in an event or a headline.
  let names: [[String]]
  /// How a text begins that calls itself a test.
  let openings: [[String]]
  /// Words that may mean a test, and may mean something else.
  let hints: Set<String>
  /// What may follow a name or a hint while the test stays the thing spoken of. In "weekly test site" it does not.
  let continuations: Set<String>
  /// What an opening must go on to name, as in "This is a test of the sirens".
  let thingsTested: Set<String>
  let negations: Set<String>
  /// Words by which a test is only the occasion of something real, as in "Fire during the weekly test".
  let occasions: Set<String>
  /// Words by which a heading speaks of a test only to set itself apart from it.
  let contrasts: Set<String>

  /// Commas stand between the phrases, and spaces between the words.
  private init(
    names: String, openings: String, hints: String, continuations: String, thingsTested: String, negations: String,
    occasions: String,
    contrasts: String
  ) {
    self.names = names.split(separator: ",").map(\.lowercasedWords)
    self.openings = openings.split(separator: ",").map(\.lowercasedWords)
    self.hints = Set(hints.lowercasedWords)
    self.continuations = Set(continuations.lowercasedWords)
    self.thingsTested = Set(thingsTested.lowercasedWords)
    self.negations = Set(negations.lowercasedWords)
    self.occasions = Set(occasions.lowercasedWords)
    self.contrasts = Set(contrasts.lowercasedWords)
  }

  /// Words by which a text takes back what it has just said.
  static let corrections: Set = [
    "correction", "korrektur", "rectificatif", "corrección", "correcció", "correzione", "correctie", "correção",
  ]

  /// A message's own `language` is often wrong or missing, so every text is read with all of these.
  static let all = [english, german, french, spanish, catalan, italian, dutch, portuguese]

  private static let english = TestVocabulary(
    names: "test message, test alert, weekly test, monthly test",
    openings: "this is a test, this is only a test, this is just a test",
    hints: "test drill exercise",
    continuations: "of for from by issued only message alert",
    thingsTested:
      "system systems siren sirens alert alerts alerting warning warnings broadcast service network eas wea",
    negations: "not no isn",
    occasions: "during after at following despite",
    contrasts: "disregard previous earlier real actual correction")

  private static let german = TestVocabulary(
    names: "probealarm, probewarnung, testwarnung, testmeldung, testnachricht, testalarm, sirenenprobe, sirenentest",
    openings: """
      dies ist ein test, dies ist nur ein test, das ist ein test, dies ist eine probewarnung, dies ist ein probealarm, \
      dies ist eine testwarnung, dies ist eine testmeldung
      """,
    hints: "test übung warntag probealarm probewarnung",
    continuations: "der des für in im am zum zur",
    thingsTested: "warnsystems warnsysteme warnmittel sirenen warntag warntags warnapp",
    negations: "kein keine nicht",
    occasions: "nach bei beim während trotz",
    contrasts: "echt echte echter korrektur ernstfall")

  private static let french = TestVocabulary(
    names:
      "message de test, message test, message d'essai, message d'exercice, alerte test, essai mensuel, test mensuel",
    openings: """
      ceci est un test, ceci est un exercice, ceci est un essai, ceci est un message de test, il s'agit d'un test, \
      il s'agit d'un exercice, ceci n'est qu'un test, ceci n'est qu'un exercice
      """,
    hints: "test exercice essai",
    continuations: "de des du d pour",
    thingsTested: "système systèmes sirène sirènes alerte alert réseau",
    negations: "pas aucun",
    occasions: "pendant après lors malgré",
    contrasts: "réel réelle précédent correction rectificatif")

  private static let spanish = TestVocabulary(
    names: "mensaje de prueba, alerta de prueba, aviso de prueba, prueba mensual, prueba semanal",
    openings: """
      esto es una prueba, esta es una prueba, esto es solo una prueba, esto es sólo una prueba, esto es un simulacro, \
      este es un simulacro, este es un mensaje de prueba, esto es un mensaje de prueba, se trata de una prueba, \
      se trata de un simulacro
      """,
    hints: "prueba simulacro ejercicio",
    continuations: "de del para en nacional",
    thingsTested: "sistema sistemas sirena sirenas alerta alertas alert avisos red",
    negations: "no ningún ninguna",
    occasions: "durante tras después",
    contrasts: "real anterior corrección")

  private static let catalan = TestVocabulary(
    names: "missatge de prova, alerta de prova",
    openings: "això és una prova, això és un simulacre",
    hints: "prova simulacre",
    continuations: "de del d per",
    thingsTested: "sistema sirenes alerta alertes",
    negations: "no cap",
    occasions: "durant després",
    contrasts: "real anterior correcció")

  private static let italian = TestVocabulary(
    names: "messaggio di test, messaggio di prova",
    openings: "questo è un test, questo è un messaggio di test",
    hints: "test esercitazione",
    continuations: "del di per",
    thingsTested: "sistema sirene allarme",
    negations: "non",
    occasions: "durante dopo",
    contrasts: "reale precedente correzione")

  private static let dutch = TestVocabulary(
    names: "testbericht, controlebericht",
    openings: "dit is een test, dit is een testbericht",
    hints: "test oefening",
    continuations: "van voor",
    thingsTested: "systeem sirene sirenes alert",
    negations: "geen niet",
    occasions: "tijdens na bij",
    contrasts: "echte eerdere correctie")

  private static let portuguese = TestVocabulary(
    names: "mensagem de teste, alerta de teste",
    openings: "isto é um teste, este é um teste",
    hints: "teste simulado exercício",
    continuations: "de do da para",
    thingsTested: "sistema sirenes alerta alertas",
    negations: "não",
    occasions: "durante após",
    contrasts: "real anterior correção")
}
