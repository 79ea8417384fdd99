// swift-format-ignore-file

import TocsinWording

extension PhraseBook {
  static let care = PhraseBook(yaml: #"""
    care.zone_exit.title: {en: "{name} has left {zone}", ca: "{name} ha sortit de: {zone}", es: "{name} ha salido de: {zone}"}
    care.zone_exit.body:
      en: "{name} is outside every safe zone. Open the map."
      ca: "{name} és fora de totes les zones segures. Obriu el mapa."
      es: "{name} está fuera de todas las zonas seguras. Abra el mapa."
    care.zone_exit_calm.title:
      en: "{name} has left {zone}"
      ca: "{name} ha sortit de: {zone}"
      es: "{name} ha salido de: {zone}"
    care.zone_exit_calm.body:
      en: "{name} is still inside another safe zone."
      ca: "{name} encara és dins d’una altra zona segura."
      es: "{name} sigue dentro de otra zona segura."
    care.outside.title:
      en: "{name} is outside the safe zones"
      ca: "{name} és fora de les zones segures"
      es: "{name} está fuera de las zonas seguras"
    care.outside.body: {en: "Not in {zone}. Open the map.", ca: "No és a: {zone}. Obriu el mapa.", es: "No está en: {zone}. Abra el mapa."}
    care.outside_unconfirmed.title:
      en: "{name} may be outside the safe zones"
      ca: "{name} pot ser fora de les zones segures"
      es: "{name} puede estar fuera de las zonas seguras"
    care.outside_unconfirmed.body:
      en: A device that nobody has confirmed says so. Open the map.
      ca: Ho diu un dispositiu que ningú no ha confirmat. Obriu el mapa.
      es: Lo indica un dispositivo que nadie ha confirmado. Abra el mapa.
    care.unconfirmed.title: {en: "Check the devices of {name}", ca: "Reviseu els dispositius: {name}", es: "Revise los dispositivos de {name}"}
    care.unconfirmed.body:
      en: "{caretaker} is no longer a caretaker, and may have set up a device for {name}. Until you confirm it, it gets only public alerts and cannot show that {name} is safe."
      ca: "{caretaker} ja no en té cura, i pot haver configurat un dispositiu per a {name}. Fins que no el confirmeu, només rep alertes públiques i no pot indicar que {name} està bé."
      es: "{caretaker} ya no es cuidador, y puede haber configurado un dispositivo para {name}. Hasta que lo confirme, solo recibe alertas públicas y no puede indicar que {name} está a salvo."
    care.zone_enter.title: {en: "{name} has arrived", ca: "{name} ha arribat", es: "{name} ha llegado"}
    care.zone_enter.body: {en: "{name} is inside {zone}.", ca: "{name} és a: {zone}.", es: "{name} está en: {zone}."}
    care.silence.title: {en: "No position from {name}", ca: "Sense posició: {name}", es: "Sin posición de {name}"}
    care.silence.body:
      en: No usable position has come for {span}. The phone may be off or out of coverage.
      ca: Fa {span} que no arriba cap posició útil. El telèfon pot estar apagat o sense cobertura.
      es: Hace {span} que no llega una posición útil. El teléfono puede estar apagado o sin cobertura.
    care.battery_low.title: {en: "Low battery: {name}", ca: "Bateria baixa: {name}", es: "Batería baja: {name}"}
    care.battery_low.body:
      en: The phone is at {percent}%. When it goes off, you get no positions.
      ca: El telèfon és al {percent} %. Quan s’apagui, no rebreu cap posició.
      es: El teléfono está al {percent} %. Cuando se apague, no recibirá posiciones.
    care.homebound.title: {en: "{name} has not left home", ca: "{name} no ha sortit de casa", es: "{name} no ha salido de casa"}
    care.homebound.body:
      en: "The phone has stayed at home. Days: {days}."
      ca: "El telèfon no s’ha mogut de casa. Dies: {days}."
      es: "El teléfono no se ha movido de casa. Días: {days}."
    care.in_disaster_area.title:
      en: "{name} is in a warning area"
      ca: "{name} és en una zona d’alerta"
      es: "{name} está en una zona de alerta"
    care.in_disaster_area.body: {en: "{title}", ca: "{title}", es: "{title}"}
    care.sos.title: {en: "SOS from {name}", ca: "SOS: {name}", es: "SOS de {name}"}
    care.sos.body:
      en: "{name} asks for help. Open the map. {text}"
      ca: "{name} demana ajuda. Obriu el mapa. {text}"
      es: "{name} pide ayuda. Abra el mapa. {text}"
    care.sos_unheard.title: {en: Your caretakers were not reached, ca: No s’ha pogut avisar els teus cuidadors, es: No se ha podido avisar a tus cuidadores}
    care.sos_unheard.body:
      en: "Your SOS has reached none of your caretakers so far. Call the emergency number{number}."
      ca: "El teu SOS encara no ha arribat a cap cuidador. Truca al número d’emergències{number}."
      es: "Tu SOS aún no ha llegado a ningún cuidador. Llama al número de emergencias{number}."
    care.sos_sent: {en: Your caretakers are being told., ca: S’està avisant els teus cuidadors., es: Se está avisando a tus cuidadores.}
    care.acknowledged.title: {en: "{caretaker} has seen it", ca: "{caretaker} ho ha vist", es: "{caretaker} lo ha visto"}
    care.acknowledged.body:
      en: "{caretaker} acknowledged the alert about {name}."
      ca: "{caretaker} ha confirmat l’alerta sobre {name}."
      es: "{caretaker} ha confirmado la alerta sobre {name}."
    care.link_made.title: {en: A new caretaker, ca: Un nou vincle de cura, es: Un nuevo vínculo de cuidado}
    care.link_made.body:
      en: "{caretaker} can now see where {name} is."
      ca: "{caretaker} ara pot veure on és {name}."
      es: "{caretaker} ahora puede ver dónde está {name}."
    care.link_ended.title: {en: A care link has ended, ca: S’ha acabat un vincle de cura, es: Ha terminado un vínculo de cuidado}
    care.link_ended.body:
      en: "{caretaker} no longer gets alerts about {name}."
      ca: "{caretaker} ja no rep alertes sobre {name}."
      es: "{caretaker} ya no recibe alertas sobre {name}."
    care.person_deleted.title: {en: An account was deleted, ca: S’ha suprimit un compte, es: Se ha eliminado una cuenta}
    care.person_deleted.body:
      en: You no longer get alerts about {name}.
      ca: Ja no rebreu alertes sobre {name}.
      es: Ya no recibirá alertas sobre {name}.
    care.test.title: {en: Test alert, ca: Alerta de prova, es: Alerta de prueba}
    care.test.body:
      en: This is how an alert reaches you. Nothing is wrong.
      ca: Així és com us arriba una alerta. No passa res.
      es: Así es como le llega una alerta. No ocurre nada.
    care.no_device.title:
      en: Alerts cannot reach your phone
      ca: Les alertes no poden arribar al vostre telèfon
      es: Las alertas no pueden llegar a su teléfono
    care.no_device.body:
      en: You look after someone, and none of your devices takes pushes. Sign in on your phone, allow notifications and send yourself a test alert.
      ca: Teniu cura d’algú, i cap dels vostres dispositius no rep notificacions. Inicieu la sessió al telèfon, permeteu les notificacions i envieu-vos una alerta de prova.
      es: Usted cuida de alguien, y ninguno de sus dispositivos recibe notificaciones. Inicie sesión en su teléfono, permita las notificaciones y envíese una alerta de prueba.
    """#)
}
