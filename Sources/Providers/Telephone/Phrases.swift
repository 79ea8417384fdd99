// swift-format-ignore-file

import TocsinWording

extension TelephoneProvider {
  /// What is added to an alert keeps to the GSM alphabet, so that it never doubles a text's cost. The English word for
  /// help is SOS, since Twilio and carriers answer HELP themselves.
  static let phrases = PhraseBook(
    yaml: """
      text.acknowledge.reply: {en: Reply OK to confirm., ca: Respon OK per confirmar., es: Responde OK para confirmar.}
      text.acknowledge.link: {en: "Confirm: {link}", ca: "Confirma: {link}", es: "Confirma: {link}"}
      text.check_in.reply:
        en: Reply SAFE if you are, or SOS for help.
        ca: Respon BÉ si no corres perill, o AJUDA.
        es: Responde BIEN si no corres peligro, o AYUDA.
      text.check_in.link: {en: "Are you safe? {link}", ca: "Estàs bé? {link}", es: "¿Corres peligro? {link}"}
      answer.are_you_safe:
        en: Are you safe? Reply SAFE if you are, or SOS for help.
        ca: Respon BÉ si no corres perill, o AJUDA.
        es: Responde BIEN si no corres peligro, o AYUDA.
      answer.not_understood:
        en: "Nobody reads these texts. Reply OK, SAFE, or SOS for help. In danger, call the emergency number{number}."
        ca: "Aquests missatges no es llegeixen. Respon OK, BÉ o AJUDA. Si corres perill, truca a emergències{number}."
        es: "Nadie lee estos mensajes. Responde OK, BIEN o AYUDA. Si corres peligro, llama a emergencias{number}."
      answer.nothing_to_answer:
        en: There is no alert for you to answer now.
        ca: Ara no tens cap alerta per respondre.
        es: Ahora no tienes ninguna alerta que responder.
      answer.shared_number:
        en: Several people share this number, so nobody is marked as safe. Please answer in the app or by the link in the email.
        ca: Diverses persones comparteixen aquest telèfon i no es marca cap com a fora de perill. Responeu a l'app o al correu.
        es: Varias personas comparten este teléfono y no se marca a nadie como a salvo. Responded en la app o en el correo.
      answer.unknown_number:
        en: "This number is not known here, so nobody is coming. Call the emergency number{number} now."
        ca: "No coneixem aquest telèfon i no ve cap ajuda. Truca ara a emergències{number}."
        es: "No conocemos este teléfono y no viene nadie. Llama ahora a emergencias{number}."
      code:
        en: is your code to get alerts at this number.
        ca: és el teu codi per rebre alertes en aquest telèfon.
        es: es tu clave para recibir alertas en este teléfono.
      call.acknowledge:
        en: Press 1 to confirm that you have heard this.
        ca: Prem 1 per confirmar que ho has sentit.
        es: Pulsa 1 para confirmar que lo has oído.
      call.check_in:
        en: Press 1 to confirm that you have heard this, 2 if you are safe, or 3 if you need help.
        ca: Prem 1 per confirmar que ho has sentit, 2 si estàs bé, o 3 si necessites ajuda.
        es: Pulsa 1 para confirmar que lo has oído, 2 si estás a salvo, o 3 si necesitas ayuda.
      call.thanks: {en: Thank you. Goodbye., ca: Gràcies. Adéu., es: Gracias. Adiós.}
      """)
}
