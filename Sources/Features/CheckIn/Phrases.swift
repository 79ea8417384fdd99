// swift-format-ignore-file
import TocsinWording

extension CheckInFeature {
  static let phrases = PhraseBook(
    yaml: #"""
      check_in.safe.title: {en: "{name} is safe", ca: "{name} està bé", es: "{name} está a salvo"}
      check_in.safe.body: {en: "That is their answer to an alert.", ca: "És la seva resposta a una alerta.", es: "Es su respuesta a una alerta."}
      check_in.help.title: {en: "{name} needs help", ca: "{name} necessita ajuda", es: "{name} necesita ayuda"}
      check_in.help.body: {en: "Help is being called.", ca: "S’està demanant ajuda.", es: "Se está pidiendo ayuda."}
      check_in.help_unheard.title: {en: "{name} needs help", ca: "{name} necessita ajuda", es: "{name} necesita ayuda"}
      check_in.help_unheard.body:
        en: "No responder can be reached. Call them, or the emergency number{number}."
        ca: "No es pot avisar l’equip de resposta. Truqueu-li, o truqueu a emergències{number}."
        es: "No se puede avisar al equipo de respuesta. Llámele, o llame al número de emergencias{number}."
      help.call.title: {en: Help is needed, ca: Cal ajuda, es: Se necesita ayuda}
      help.call.body: {en: "Requests that nobody has taken: {count}", ca: "Peticions sense atendre: {count}", es: "Peticiones sin atender: {count}"}
      help.changed.title: {en: A request for help has changed, ca: Una petició d’ajuda ha canviat, es: Una petición de ayuda ha cambiado}
      help.changed.body:
        en: "The request that {name} has taken has new words. Read them now."
        ca: "La petició que atén {name} té un text nou. Llegiu-lo ara."
        es: "La petición que atiende {name} tiene un texto nuevo. Léalo ahora."
      help.open.title: {en: Your request is stored, ca: S’ha desat la vostra petició, es: Su petición está guardada}
      help.open.body: {en: "Help is being called. Nobody has taken your request yet.", ca: "S’està demanant ajuda. Encara no us atén ningú.", es: "Se está pidiendo ayuda. Aún no le atiende nadie."}
      help.untaken.title: {en: No responder has answered, ca: L’equip de resposta no contesta, es: El equipo de respuesta no contesta}
      help.untaken.body:
        en: "No responder has taken your request yet. If you still need help, call the emergency number{number}."
        ca: "Ningú de l’equip no atén encara la petició. Si encara necessiteu ajuda, truqueu al número d’emergències{number}."
        es: "Nadie del equipo atiende aún su petición. Si aún necesita ayuda, llame al número de emergencias{number}."
      help.taken.title: {en: Someone is on it, ca: Algú se n’ocupa, es: Alguien se ocupa}
      help.taken.body: {en: "{name} has taken your request.", ca: "{name} atén la vostra petició.", es: "{name} atiende su petición."}
      help.closed.title: {en: Your request is closed, ca: S’ha tancat la vostra petició, es: Su petición está cerrada}
      help.closed.body: {en: "Ask again if you still need help.", ca: "Torneu-la a fer si encara necessiteu ajuda.", es: "Vuelva a pedirla si aún necesita ayuda."}
      """#)
}
