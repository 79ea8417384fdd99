// swift-format-ignore-file

import TocsinWording

extension PhraseBook {
  static let care = PhraseBook(yaml: #"""
    care.zone_exit.title: {en: "{name} has left {zone}", ca: "{name} ha sortit de: {zone}", es: "{name} ha salido de: {zone}"}
    care.zone_exit.body: {en: "{seen} Open the map.", ca: "{seen} Obriu el mapa.", es: "{seen} Abra el mapa."}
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
    care.outside.body: {en: "{seen} Open the map.", ca: "{seen} Obriu el mapa.", es: "{seen} Abra el mapa."}
    care.outside_unconfirmed.title:
      en: "{name} may be outside the safe zones"
      ca: "{name} pot ser fora de les zones segures"
      es: "{name} puede estar fuera de las zonas seguras"
    care.outside_unconfirmed.body:
      en: "A device that nobody has confirmed says so. {seen}"
      ca: "Ho diu un dispositiu que ningú no ha confirmat. {seen}"
      es: "Lo indica un dispositivo que nadie ha confirmado. {seen}"
    care.unconfirmed.title: {en: "Check the devices of {name}", ca: "Reviseu els dispositius: {name}", es: "Revise los dispositivos de {name}"}
    care.unconfirmed.body:
      en: "{caretaker} is no longer a caretaker, and may have set up a device for {name}. Until you confirm it, it gets only public alerts and cannot show that {name} is safe."
      ca: "{caretaker} ja no en té cura, i pot haver configurat un dispositiu per a {name}. Fins que no el confirmeu, només rep alertes públiques i no pot indicar que {name} està bé."
      es: "{caretaker} ya no es cuidador, y puede haber configurado un dispositivo para {name}. Hasta que lo confirme, solo recibe alertas públicas y no puede indicar que {name} está a salvo."
    care.zone_enter.title: {en: "{name} has arrived", ca: "{name} ha arribat", es: "{name} ha llegado"}
    care.zone_enter.body: {en: "{name} is inside {zone}.", ca: "{name} és a: {zone}.", es: "{name} está en: {zone}."}
    care.silence.title: {en: "No position from {name}", ca: "Sense posició: {name}", es: "Sin posición de {name}"}
    care.silence.body:
      en: "No usable position has come for {span}. The phone may be off, or unable to tell where it is. {seen}"
      ca: "Fa {span} que no arriba cap posició útil. El telèfon pot estar apagat, o no saber on és. {seen}"
      es: "Hace {span} que no llega una posición útil. El teléfono puede estar apagado, o no saber dónde está. {seen}"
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
      en: "{name} asks for help. {seen} {text}"
      ca: "{name} demana ajuda. {seen} {text}"
      es: "{name} pide ayuda. {seen} {text}"
    care.sos_unheard.title: {en: Your caretakers were not reached, ca: No s’ha pogut avisar els cuidadors, es: No se ha podido avisar a sus cuidadores}
    care.sos_unheard.body:
      en: "Your SOS has reached none of your caretakers so far. Call the emergency number{number}."
      ca: "El vostre SOS encara no ha arribat a cap cuidador. Truqueu al número d’emergències{number}."
      es: "Su SOS aún no ha llegado a ningún cuidador. Llame al número de emergencias{number}."
    care.sos_sent: {en: Your caretakers are being told., ca: S’està avisant els vostres cuidadors., es: Se está avisando a sus cuidadores.}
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
    care.seen.outside:
      en: "Seen {distance} {direction} of {zone} at {time}{accuracy}."
      ca: "Posició: a {distance} {direction} de {zone}, a les {time}{accuracy}."
      es: "Posición: a {distance} {direction} de {zone}, a las {time}{accuracy}."
    care.seen.inside:
      en: "Seen in {zone} at {time}{accuracy}."
      ca: "Posició: a {zone}, a les {time}{accuracy}."
      es: "Posición: en {zone}, a las {time}{accuracy}."
    care.seen.near:
      en: "Seen near {zone} at {time}{accuracy}."
      ca: "Posició a prop de: {zone}, a les {time}{accuracy}."
      es: "Posición cerca de {zone} a las {time}{accuracy}."
    care.seen.somewhere:
      en: "Last seen at {time}{accuracy}."
      ca: "Última posició: a les {time}{accuracy}."
      es: "Última posición: a las {time}{accuracy}."
    care.seen.vague: {en: ", give or take {distance}", ca: ", amb un marge de {distance}", es: ", con un margen de {distance}"}
    care.direction.n: {en: "north", ca: "al nord", es: "al norte"}
    care.direction.ne: {en: "north-east", ca: "al nord-est", es: "al noreste"}
    care.direction.e: {en: "east", ca: "a l’est", es: "al este"}
    care.direction.se: {en: "south-east", ca: "al sud-est", es: "al sureste"}
    care.direction.s: {en: "south", ca: "al sud", es: "al sur"}
    care.direction.sw: {en: "south-west", ca: "al sud-oest", es: "al suroeste"}
    care.direction.w: {en: "west", ca: "a l’oest", es: "al oeste"}
    care.direction.nw: {en: "north-west", ca: "al nord-oest", es: "al noroeste"}
    care.overdue.title: {en: "{name} is not back", ca: "{name} no ha tornat", es: "{name} no ha vuelto"}
    care.overdue.body:
      en: "The outing was to end at {time}. {seen}"
      ca: "La sortida havia d’acabar a les {time}. {seen}"
      es: "La salida debía terminar a las {time}. {seen}"
    care.not_arrived.title:
      en: "{name} has not arrived at {zone}"
      ca: "{name} no ha arribat a: {zone}"
      es: "{name} no ha llegado a: {zone}"
    care.not_arrived.body:
      en: "“{journey}” was due by {time}. {seen}"
      ca: "«{journey}» havia d’arribar abans de les {time}. {seen}"
      es: "«{journey}» debía llegar antes de las {time}. {seen}"
    care.still_outside.title: {en: "{name} is still outside", ca: "{name} encara és fora", es: "{name} sigue fuera"}
    care.still_outside.body: {en: "{seen} Open the map.", ca: "{seen} Obriu el mapa.", es: "{seen} Abra el mapa."}
    care.was_outside.title:
      en: "{name} was outside {zone}, and is back"
      ca: "{name} ha estat fora de {zone}, i ja ha tornat"
      es: "{name} estuvo fuera de {zone}, y ya ha vuelto"
    care.was_outside.body:
      en: "The phone reports it only now: from {from} to {to}. {seen}"
      ca: "El telèfon no ho ha comunicat fins ara: de {from} a {to}. {seen}"
      es: "El teléfono no lo ha comunicado hasta ahora: de {from} a {to}. {seen}"
    care.back.title: {en: "{name} is back", ca: "{name} ha tornat", es: "{name} ha vuelto"}
    care.back.body:
      en: "{name} is inside {zone}. The alarm is over."
      ca: "{name} és a: {zone}. L’alarma s’ha acabat."
      es: "{name} está en: {zone}. La alarma ha terminado."
    care.found.title: {en: "{name} is found", ca: "S’ha trobat {name}", es: "Se ha encontrado a {name}"}
    care.found.body:
      en: "{caretaker} says that {name} is found. The alarm is over. {text}"
      ca: "{caretaker} diu que s’ha trobat {name}. L’alarma s’ha acabat. {text}"
      es: "{caretaker} dice que se ha encontrado a {name}. La alarma ha terminado. {text}"
    care.helped.title: {en: "{name} has been helped", ca: "{name} ha rebut ajuda", es: "{name} ha recibido ayuda"}
    care.helped.body:
      en: "{caretaker} has closed the alarm. {text}"
      ca: "{caretaker} ha tancat l’alarma. {text}"
      es: "{caretaker} ha cerrado la alarma. {text}"
    care.false_alarm.title: {en: "False alarm: {name}", ca: "Falsa alarma: {name}", es: "Falsa alarma: {name}"}
    care.false_alarm.body:
      en: "{caretaker} says that it was a false alarm. {text}"
      ca: "{caretaker} diu que era una falsa alarma. {text}"
      es: "{caretaker} dice que era una falsa alarma. {text}"
    care.handed_back.title:
      en: "{caretaker} is no longer on it"
      ca: "{caretaker} ja no se n’ocupa"
      es: "{caretaker} ya no se ocupa"
    care.handed_back.body:
      en: "Someone else is still on the alarm about {name}. {seen}"
      ca: "Algú altre encara s’ocupa de l’alarma sobre {name}. {seen}"
      es: "Otra persona sigue ocupándose de la alarma sobre {name}. {seen}"
    care.nobody_on_it.title: {en: "Nobody is helping {name}", ca: "Ningú no s’ocupa de: {name}", es: "Nadie se ocupa de {name}"}
    care.nobody_on_it.body:
      en: "{caretaker} has handed the alarm back. {seen}"
      ca: "{caretaker} ha retornat l’alarma. {seen}"
      es: "{caretaker} ha devuelto la alarma. {seen}"
    care.uncertain.title: {en: "{name} may have left", ca: "{name} pot haver sortit", es: "{name} puede haber salido"}
    care.uncertain.body:
      en: "The phone gives only rough positions, and they point outside. {seen}"
      ca: "El telèfon només dona posicions aproximades, i apunten a fora. {seen}"
      es: "El teléfono solo da posiciones aproximadas, y apuntan fuera. {seen}"
    care.certain.title: {en: "{name} is in a safe zone", ca: "{name} és en una zona segura", es: "{name} está en una zona segura"}
    care.certain.body:
      en: "A good position has come. {seen}"
      ca: "Ha arribat una bona posició. {seen}"
      es: "Ha llegado una buena posición. {seen}"
    care.silence_battery.title: {en: "No position from {name}", ca: "Sense posició: {name}", es: "Sin posición de {name}"}
    care.silence_battery.body:
      en: "The battery was low, and nothing has come for {span}. {seen}"
      ca: "La bateria era baixa, i fa {span} que no arriba res. {seen}"
      es: "La batería estaba baja, y hace {span} que no llega nada. {seen}"
    care.silence_one.title: {en: "A tracker is silent: {name}", ca: "Un localitzador calla: {name}", es: "Un localizador calla: {name}"}
    care.silence_one.body:
      en: "One tracker has given no usable position for {span}, while another still reports. Check which one is carried. {seen}"
      ca: "Fa {span} que un localitzador no dona cap posició útil, i un altre encara informa. Comproveu quin porta. {seen}"
      es: "Hace {span} que un localizador no da una posición útil, y otro sigue informando. Compruebe cuál lleva. {seen}"
    care.silence_outage.title: {en: "No position from {name}", ca: "Sense posició: {name}", es: "Sin posición de {name}"}
    care.silence_outage.body:
      en: "The server was down from {from} to {to}, and the phone has not reported since. {seen}"
      ca: "El servidor ha estat aturat de {from} a {to}, i el telèfon no ha informat des d’aleshores. {seen}"
      es: "El servidor estuvo parado de {from} a {to}, y el teléfono no ha informado desde entonces. {seen}"
    care.clock_ahead.title:
      en: "The clock is wrong on the phone of {name}"
      ca: "El rellotge del telèfon va malament: {name}"
      es: "El reloj del teléfono de {name} va mal"
    care.clock_ahead.body:
      en: "It runs fast, so positions count from when they arrive. Set it to automatic time."
      ca: "Va avançat, i per això les posicions compten des que arriben. Activeu-hi l’hora automàtica."
      es: "Va adelantado, así que las posiciones cuentan desde que llegan. Active la hora automática."
    care.clock_behind.title:
      en: "The clock is wrong on the phone of {name}"
      ca: "El rellotge del telèfon va malament: {name}"
      es: "El reloj del teléfono de {name} va mal"
    care.clock_behind.body:
      en: "It is behind, so positions count from when they arrive. Set it to automatic time."
      ca: "Va endarrerit, i per això les posicions compten des que arriben. Activeu-hi l’hora automàtica."
      es: "Va atrasado, así que las posiciones cuentan desde que llegan. Active la hora automática."
    care.fall.title: {en: "{name} may have fallen", ca: "{name} pot haver caigut", es: "{name} puede haberse caído"}
    care.fall.body:
      en: "The watch reports a fall. {seen}"
      ca: "El rellotge avisa d’una caiguda. {seen}"
      es: "El reloj avisa de una caída. {seen}"
    care.strap_removed.title:
      en: "The watch of {name} is off"
      ca: "S’ha tret el rellotge: {name}"
      es: "Se ha quitado el reloj de {name}"
    care.strap_removed.body:
      en: "The watch reports that it was taken off, so it no longer shows where {name} is. {seen}"
      ca: "El rellotge avisa que se l’han tret, i ja no indica on és {name}. {seen}"
      es: "El reloj avisa de que se lo han quitado, y ya no indica dónde está {name}. {seen}"
    care.outing.title: {en: "{name} is with {caretaker}", ca: "{name} és amb {caretaker}", es: "{name} está con {caretaker}"}
    care.outing.body:
      en: "Being outside raises no alarm until {time}. {text}"
      ca: "Ser fora no farà saltar cap alarma fins a les {time}. {text}"
      es: "Estar fuera no dará ninguna alarma hasta las {time}. {text}"
    care.outing_ended.title:
      en: "The outing of {name} is over"
      ca: "S’ha acabat la sortida: {name}"
      es: "La salida de {name} ha terminado"
    care.outing_ended.body:
      en: "{caretaker} has ended it. Being outside raises an alarm again."
      ca: "{caretaker} l’ha acabada. Ser fora torna a fer saltar l’alarma."
      es: "{caretaker} la ha terminado. Estar fuera vuelve a dar la alarma."
    care.search.title: {en: "A search for {name}", ca: "Una cerca: {name}", es: "Una búsqueda de {name}"}
    care.search.body:
      en: "{caretaker} has made a link by which others can see where {name} is."
      ca: "{caretaker} ha creat un enllaç amb què altres poden veure on és {name}."
      es: "{caretaker} ha creado un enlace con el que otros pueden ver dónde está {name}."
    care.zone_removed.title: {en: "A change for {name}", ca: "Un canvi: {name}", es: "Un cambio para {name}"}
    care.zone_removed.body:
      en: "{caretaker} has deleted the safe zone {zone}."
      ca: "{caretaker} ha suprimit la zona segura {zone}."
      es: "{caretaker} ha eliminado la zona segura {zone}."
    care.zone_changed.title: {en: "A change for {name}", ca: "Un canvi: {name}", es: "Un cambio para {name}"}
    care.zone_changed.body:
      en: "{caretaker} has changed the area or the hours of the safe zone {zone}."
      ca: "{caretaker} ha canviat l’àrea o l’horari de la zona segura {zone}."
      es: "{caretaker} ha cambiado el área o el horario de la zona segura {zone}."
    care.journey_added.title: {en: "A change for {name}", ca: "Un canvi: {name}", es: "Un cambio para {name}"}
    care.journey_added.body:
      en: "{caretaker} has added the journey “{journey}”. In its hours, leaving raises no alarm."
      ca: "{caretaker} ha afegit el trajecte «{journey}». Dins del seu horari, sortir no fa saltar cap alarma."
      es: "{caretaker} ha añadido el trayecto «{journey}». En su horario, salir no da ninguna alarma."
    care.journey_removed.title: {en: "A change for {name}", ca: "Un canvi: {name}", es: "Un cambio para {name}"}
    care.journey_removed.body:
      en: "{caretaker} has deleted the journey “{journey}”."
      ca: "{caretaker} ha suprimit el trajecte «{journey}»."
      es: "{caretaker} ha eliminado el trayecto «{journey}»."
    care.tracker_removed.title: {en: "A change for {name}", ca: "Un canvi: {name}", es: "Un cambio para {name}"}
    care.tracker_removed.body:
      en: "A tracker has been removed, and no longer shows where {name} is."
      ca: "S’ha tret un localitzador, i ja no indica on és {name}."
      es: "Se ha quitado un localizador, y ya no indica dónde está {name}."
    care.tracker_set_aside.title: {en: "A change for {name}", ca: "Un canvi: {name}", es: "Un cambio para {name}"}
    care.tracker_set_aside.body:
      en: "{caretaker} has set a tracker aside. Its silence is not told until it reports again."
      ca: "{caretaker} ha deixat de banda un localitzador. No s’avisarà del seu silenci fins que torni a informar."
      es: "{caretaker} ha apartado un localizador. No se avisará de su silencio hasta que vuelva a informar."
    care.team_joined.title: {en: "A new member of {team}", ca: "Un nou membre: {team}", es: "Un nuevo miembro de {team}"}
    care.team_joined.body:
      en: "{caretaker} has joined, and can see where the residents are."
      ca: "{caretaker} s’hi ha unit, i pot veure on són els residents."
      es: "{caretaker} se ha unido, y puede ver dónde están los residentes."
    care.team_left.title: {en: "No more alerts from {team}", ca: "Sense més alertes: {team}", es: "Sin más alertas de {team}"}
    care.team_left.body:
      en: "You no longer get alerts about its residents."
      ca: "Ja no rebreu alertes sobre els seus residents."
      es: "Ya no recibirá alertas sobre sus residentes."
    search.title: {en: "Missing: {name}", ca: "Es busca: {name}", es: "Se busca: {name}"}
    search.last_seen: {en: "Last position", ca: "Última posició", es: "Última posición"}
    search.position:
      en: "{time}: {place}, within {metres} m"
      ca: "{time}: {place}, amb un marge de {metres} m"
      es: "{time}: {place}, con un margen de {metres} m"
    search.no_position: {en: "No position is known.", ca: "No se’n coneix cap posició.", es: "No se conoce ninguna posición."}
    search.directions: {en: "Directions", ca: "Com arribar-hi", es: "Cómo llegar"}
    search.position_unmeasured: {en: "{time}: {place}", ca: "{time}: {place}", es: "{time}: {place}"}
    search.help_emergency:
      en: "If you find this person, stay with them and call the emergency number."
      ca: "Si trobeu aquesta persona, quedeu-vos-hi i truqueu al número d’emergències."
      es: "Si encuentra a esta persona, quédese con ella y llame al número de emergencias."
    search.help:
      en: "If you find this person, stay with them and call."
      ca: "Si trobeu aquesta persona, quedeu-vos-hi i truqueu."
      es: "Si encuentra a esta persona, quédese con ella y llame."
    search.call: {en: "Call", ca: "Truqueu al", es: "Llame al"}
    search.emergency: {en: "Emergency number", ca: "Emergències", es: "Emergencias"}
    search.print: {en: "Print a sheet", ca: "Imprimeix un full", es: "Imprimir una hoja"}
    search.scan:
      en: "Scan this for the position right now."
      ca: "Escanegeu-ho per veure’n la posició actual."
      es: "Escanéelo para ver la posición actual."
    search.ended: {en: "This search has ended", ca: "Aquesta cerca s’ha acabat", es: "Esta búsqueda ha terminado"}
    search.thanks:
      en: "The person was found, or the link has expired. If you are still searching, ask whoever gave it to you."
      ca: "S’ha trobat la persona, o l’enllaç ha caducat. Si encara la busqueu, pregunteu a qui us l’ha donat."
      es: "Se ha encontrado a la persona, o el enlace ha caducado. Si sigue buscando, pregunte a quien se lo dio."
    """#)
}
