// swift-format-ignore-file

import TocsinFormats
import TocsinSupport

/// The scenarios of a new installation, by name. The console leaves out the steps that the server is not set up for.
enum StarterTemplates {
  static let all = (try? YAML.parse(text.bytes, typed: true))?.members ?? []

  private static let text = #"""
    Lockdown:
      priority: 5
      check_in: true
      reach: [{by: sms}, {by: email}]
      title: "Lockdown: {place}"
      body: "Get away if you safely can. If not, lock the door, hide and silence your phone. Stay away from the area until the all-clear."
      translations:
        es: {title: "Confinamiento: {place}", body: "Aléjese si puede hacerlo sin riesgo. Si no, cierre con llave, escóndase y silencie el teléfono. No se acerque hasta el fin de la alerta."}
        ca: {title: "Confinament: {place}", body: "Allunyeu-vos si ho podeu fer sense risc. Si no, tanqueu amb clau, amagueu-vos i silencieu el telèfon. No us hi acosteu fins a la fi de l’alerta."}
    Evacuate:
      priority: 5
      check_in: true
      reach: [{by: sms}, {by: email}]
      title: "Evacuate: {place}"
      body: "Leave now by the nearest safe exit. Do not use the lifts. Go to the assembly point, and do not go back in until the all-clear."
      translations:
        es: {title: "Evacuación: {place}", body: "Salga ya por la salida segura más cercana. No use los ascensores. Vaya al punto de encuentro y no vuelva a entrar hasta el fin de la alerta."}
        ca: {title: "Evacuació: {place}", body: "Sortiu ara per la sortida segura més propera. No useu els ascensors. Aneu al punt de trobada i no torneu a entrar fins a la fi de l’alerta."}
    Shelter indoors:
      priority: 5
      reach: [{by: sms}, {by: email}]
      title: "Shelter indoors: {place}"
      body: "Go inside now. Close doors and windows, and keep away from them. Stay there until the all-clear."
      translations:
        es: {title: "Refúgiese dentro: {place}", body: "Entre ya en un edificio. Cierre puertas y ventanas y aléjese de ellas. Quédese allí hasta el fin de la alerta."}
        ca: {title: "Refugieu-vos a dins: {place}", body: "Entreu ara en un edifici. Tanqueu portes i finestres i allunyeu-vos-en. Quedeu-vos-hi fins a la fi de l’alerta."}
    Keep away:
      priority: 4
      ttl: 21600
      reach: [{by: sms, after: 60, unless: received}, {by: email}]
      title: "Keep away: {place}"
      body: "Emergency services are at work there. Keep away, and leave the roads clear. More news will follow."
      translations:
        es: {title: "No se acerque: {place}", body: "Los servicios de emergencia están trabajando allí. No se acerque y deje libres los accesos. Seguiremos informando."}
        ca: {title: "No us hi acosteu: {place}", body: "Els serveis d’emergència hi estan treballant. No us hi acosteu i deixeu lliures els accessos. Us continuarem informant."}
    Closed:
      priority: 3
      reach: [{by: email}]
      title: "Closed: {place}"
      body: "It is closed until {time}. Please do not come."
      translations:
        es: {title: "Cerrado: {place}", body: "Cerrado hasta: {time}. Por favor, no acuda."}
        ca: {title: "Tancat: {place}", body: "Tancat fins a: {time}. Si us plau, no hi aneu."}
    Drill:
      priority: 4
      drill: true
      check_in: true
      ttl: 3600
      reach: [{by: email}]
      title: "Test of the alerts: {place}"
      body: "There is no danger. Please answer, so that we know that alerts reach you."
      translations:
        es: {title: "Prueba de las alertas: {place}", body: "No hay ningún peligro. Responda, por favor, para que sepamos que le llegan las alertas."}
        ca: {title: "Prova de les alertes: {place}", body: "No hi ha cap perill. Responeu, si us plau, perquè sapiguem que us arriben les alertes."}
    """#
}
