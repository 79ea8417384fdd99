// swift-format-ignore-file

import TocsinWording

extension TelephoneProvider {
  /// What is added to an alert keeps to the GSM alphabet, so that it never doubles a text's cost. The English word for
  /// help is SOS, since Twilio and carriers answer HELP themselves.
  static let phrases = PhraseBook(
    yaml: """
      text.acknowledge.reply: {en: Reply OK to confirm., ca: Confirmeu responent OK., es: Responda OK para confirmar.}
      text.acknowledge.link: {en: "Confirm: {link}", ca: "Confirmeu {link}", es: "Confirme: {link}"}
      text.check_in.reply:
        en: Reply SAFE if you are, or SOS for help.
        ca: Responeu BÉ si esteu bé, o AJUDA.
        es: Responda BIEN si no corre peligro, o AYUDA.
      text.check_in.link: {en: "Are you safe? {link}", ca: "Esteu bé? {link}", es: "¿Corre peligro? {link}"}
      answer.are_you_safe:
        en: Are you safe? Reply SAFE if you are, or SOS for help.
        ca: Responeu BÉ si esteu bé, o AJUDA.
        es: Responda BIEN si no corre peligro, o AYUDA.
      answer.not_understood:
        en: "Nobody reads these texts. Reply OK, SAFE, or SOS for help. In danger, call the emergency number{number}."
        ca: "Aquests missatges no es llegeixen. Responeu OK, BÉ o AJUDA. Si correu perill, truqueu a emergències{number}."
        es: "Nadie lee estos mensajes. Responda OK, BIEN o AYUDA. Si corre peligro, llame a emergencias{number}."
      answer.nothing_to_answer:
        en: There is no alert for you to answer now.
        ca: Ara no teniu cap alerta per respondre.
        es: Ahora no tiene ninguna alerta que responder.
      answer.shared_number:
        en: Several people share this number, so nobody is marked as safe. Please answer in the app or by the link in the email.
        ca: Diverses persones comparteixen aquest telèfon i no se'n marca cap com a fora de perill. Responeu a l'app o al correu.
        es: Varias personas comparten este teléfono y no se marca a nadie como a salvo. Responda en la app o en el correo.
      answer.unknown_number:
        en: "This number is not known here, so nobody is coming. Call the emergency number{number} now."
        ca: "No coneixem aquest telèfon i no ve cap ajuda. Truqueu ara a emergències{number}."
        es: "No conocemos este teléfono y no viene nadie. Llame ahora a emergencias{number}."
      code:
        en: is your code to get alerts at this number.
        ca: és el vostre codi per rebre alertes en aquest telèfon.
        es: es su clave para recibir alertas en este teléfono.
      call.acknowledge:
        en: Press 1 to confirm that you have heard this.
        ca: Premeu 1 per confirmar que ho heu sentit.
        es: Pulse 1 para confirmar que lo ha oído.
      call.check_in:
        en: Press 1 to confirm that you have heard this, 2 if you are safe, or 3 if you need help.
        ca: Premeu 1 per confirmar que ho heu sentit, 2 si esteu bé, o 3 si necessiteu ajuda.
        es: Pulse 1 para confirmar que lo ha oído, 2 si está a salvo, o 3 si necesita ayuda.
      call.thanks: {en: Thank you. Goodbye., ca: Gràcies. Adéu., es: Gracias. Adiós.}
      """)
}
