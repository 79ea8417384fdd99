# What Tocsin itself says in alerts, emails and plain pages. A phrase that lacks a language falls back to English.
all_clear.title:
  en: "All clear: {title}"
  ca: "Fi de l’alerta: {title}"
  de: "Entwarnung: {title}"
  es: "Fin de la alerta: {title}"
  fr: "Fin d’alerte : {title}"
all_clear.body:
  en: This warning has ended.
  ca: Aquest avís ha finalitzat.
  de: Diese Warnung ist aufgehoben.
  es: Este aviso ha finalizado.
  fr: Cette alerte est terminée.
earthquake.title:
  en: Earthquake of magnitude {magnitude}
  ca: Terratrèmol de magnitud {magnitude}
  de: Erdbeben der Stärke {magnitude}
  es: Terremoto de magnitud {magnitude}
  fr: Séisme de magnitude {magnitude}
earthquake.body:
  en: "{place}\nExpect aftershocks. If the ground shakes: drop, cover and hold on."
  ca: "{place}\nHi pot haver rèpliques. Si tremola: ajupiu-vos, cobriu-vos i agafeu-vos."
  de: "{place}\nRechnen Sie mit Nachbeben. Wenn die Erde bebt: ducken, Schutz suchen, festhalten."
  es: "{place}\nPuede haber réplicas. Si tiembla: agáchese, cúbrase y sujétese."
  fr: "{place}\nDes répliques sont possibles. Si la terre tremble : baissez-vous, abritez-vous, agrippez-vous."

mail.verify.title: {en: Confirm your address, ca: Confirmeu l’adreça, es: Confirme su dirección}
mail.verify.body:
  en: Open this link within three days to confirm your address. If you made no account, ignore this email.
  ca: Obriu aquest enllaç abans de tres dies per confirmar l’adreça. Si no heu creat cap compte, ignoreu aquest correu.
  es: Abra este enlace antes de tres días para confirmar su dirección. Si no ha creado una cuenta, ignore este correo.
mail.reset.title: {en: Choose a new password, ca: Trieu una contrasenya nova, es: Elija una contraseña nueva}
mail.reset.body:
  en: Open this link within an hour to choose a new password. If you did not ask for one, ignore this email.
  ca: Obriu aquest enllaç abans d’una hora per triar una contrasenya nova. Si no l’heu demanat, ignoreu aquest correu.
  es: Abra este enlace antes de una hora para elegir una contraseña nueva. Si no la ha pedido, ignore este correo.

page.password: {en: New password, ca: Contrasenya nova, es: Contraseña nueva}
page.reset.title: {en: Set the password, ca: Desa la contrasenya, es: Guardar la contraseña}
page.reset.done:
  en: The password is set. Sign in again on each device, or it will not get your alerts.
  ca: S’ha desat la contrasenya. Torneu a iniciar la sessió a cada dispositiu, o no rebrà les vostres alertes.
  es: La contraseña se ha guardado. Vuelva a iniciar sesión en cada dispositivo, o no recibirá sus alertas.
page.verify.title: {en: Confirm the address, ca: Confirma l’adreça, es: Confirmar la dirección}
page.verify.done: {en: Your address is confirmed., ca: S’ha confirmat l’adreça., es: Su dirección está confirmada.}
page.bad_link:
  en: The link has been used or has expired. Ask for a new one.
  ca: L’enllaç ja s’ha fet servir o ha caducat. Demaneu-ne un de nou.
  es: El enlace ya se ha usado o ha caducado. Pida uno nuevo.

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

page.alerts: {en: Latest alerts, ca: Últimes alertes, es: Últimas alertas}
page.calm: {en: No alert is in force., ca: No hi ha cap alerta en vigor., es: No hay ninguna alerta en vigor.}
page.live: {en: In force, ca: En vigor, es: En vigor}
page.ended: {en: Ended, ca: Finalitzada, es: Finalizada}
page.until: {en: until, ca: fins a, es: hasta}
page.share: {en: Share, ca: Comparteix, es: Compartir}
page.email: {en: Email, ca: Correu, es: Correo}
page.sign_in: {en: Sign in, ca: Inicia la sessió, es: Iniciar sesión}
page.subscribe: {en: Get alerts, ca: Rep les alertes, es: Recibir alertas}
page.not_found: {en: There is no such alert, ca: Aquesta alerta no existeix, es: Esta alerta no existe}
page.needs_script: {en: This page needs JavaScript., ca: Aquesta pàgina necessita JavaScript., es: Esta página necesita JavaScript.}
page.priority.0: {en: Background, ca: De fons, es: De fondo}
page.priority.1: {en: Low, ca: Baixa, es: Baja}
page.priority.2: {en: Normal, ca: Normal, es: Normal}
page.priority.3: {en: High, ca: Alta, es: Alta}
page.priority.4: {en: Urgent, ca: Urgent, es: Urgente}
page.priority.5: {en: Emergency, ca: Emergència, es: Emergencia}
check_in.question: {en: "Are you safe?", ca: "Estàs bé?", es: "¿Estás a salvo?"}
check_in.safe.title: {en: "{name} is safe", ca: "{name} està bé", es: "{name} está a salvo"}
check_in.safe.body: {en: "That is their answer to an alert.", ca: "És la seva resposta a una alerta.", es: "Es su respuesta a una alerta."}
check_in.help.title: {en: "{name} needs help", ca: "{name} necessita ajuda", es: "{name} necesita ayuda"}
check_in.help.body: {en: "Help is being called.", ca: "S’està demanant ajuda.", es: "Se está pidiendo ayuda."}
check_in.help_unheard.title: {en: "{name} needs help", ca: "{name} necessita ajuda", es: "{name} necesita ayuda"}
check_in.help_unheard.body:
  en: "No responder can be reached. Call them, or the emergency number{number}."
  ca: "No es pot avisar l’equip de resposta. Truca-li, o truca al número d’emergències{number}."
  es: "No se puede avisar al equipo de respuesta. Llámale, o llama al número de emergencias{number}."
help.call.title: {en: Help is needed, ca: Cal ajuda, es: Se necesita ayuda}
help.call.body: {en: "Requests that nobody has taken: {count}", ca: "Peticions sense atendre: {count}", es: "Peticiones sin atender: {count}"}
help.changed.title: {en: A request for help has changed, ca: Una petició d’ajuda ha canviat, es: Una petición de ayuda ha cambiado}
help.changed.body:
  en: "The request that {name} has taken has new words. Read them now."
  ca: "La petició que atén {name} té un text nou. Llegeix-lo ara."
  es: "La petición que atiende {name} tiene un texto nuevo. Léelo ahora."
help.open.title: {en: Your request is stored, ca: S’ha desat la teva petició, es: Tu petición está guardada}
help.open.body: {en: "Help is being called. Nobody has your request yet.", ca: "S’està demanant ajuda. Encara no t’atén ningú.", es: "Se está pidiendo ayuda. Aún no te atiende nadie."}
help.nobody.title: {en: Nobody can be reached, ca: No es pot avisar ningú, es: No se puede avisar a nadie}
help.nobody.body:
  en: "Nobody can be reached for you, so nobody is coming. Call the emergency number{number} now."
  ca: "No es pot avisar ningú, així que no ve ningú. Truca ara al número d’emergències{number}."
  es: "No se puede avisar a nadie, así que no viene nadie. Llama ahora al número de emergencias{number}."
help.untaken.title: {en: No responder has answered, ca: L’equip de resposta no contesta, es: El equipo de respuesta no contesta}
help.untaken.body:
  en: "No responder has taken your request yet. If you still need help, call the emergency number{number}."
  ca: "Ningú de l’equip no atén encara la teva petició. Si encara necessites ajuda, truca al número d’emergències{number}."
  es: "Nadie del equipo atiende aún tu petición. Si aún necesitas ayuda, llama al número de emergencias{number}."
help.call_emergency:
  en: "Call the emergency number{number}."
  ca: "Truca al número d’emergències{number}."
  es: "Llama al número de emergencias{number}."
help.taken.title: {en: Someone is on it, ca: Algú se n’ocupa, es: Alguien se ocupa}
help.taken.body: {en: "{name} has taken your request.", ca: "{name} atén la teva petició.", es: "{name} atiende tu petición."}
help.closed.title: {en: Your request is closed, ca: S’ha tancat la teva petició, es: Tu petición está cerrada}
help.closed.body: {en: "Ask again if you still need help.", ca: "Torna-la a fer si encara necessites ajuda.", es: "Vuelve a pedirla si aún necesitas ayuda."}
place.nearest: {en: "Nearest {kind}:", ca: "{kind} més a prop:", es: "{kind} más cerca:"}
place.unsure: {en: "(from your last known position)", ca: "(des de la teva última posició coneguda)", es: "(desde tu última posición conocida)"}
place.compass: {en: N NE E SE S SW W NW, ca: N NE E SE S SO O NO, es: N NE E SE S SO O NO}
place.kind.assembly_point: {en: assembly point, ca: Punt de trobada, es: Punto de encuentro}
place.kind.defibrillator: {en: defibrillator, ca: Desfibril·lador, es: Desfibrilador}
place.kind.exit: {en: exit, ca: Sortida, es: Salida}
place.kind.health_centre: {en: health centre, ca: Centre de salut, es: Centro de salud}
place.kind.shelter: {en: shelter, ca: Refugi, es: Refugio}
place.kind.toilet: {en: toilet, ca: Lavabo, es: Aseo}
run.split.title: {en: "Kilometre {number}", ca: "Quilòmetre {number}", es: "Kilómetro {number}"}
run.split.body: {en: "{time} for this kilometre.", ca: "{time} en aquest quilòmetre.", es: "{time} en este kilómetro."}
run.finished.title: {en: Run finished, ca: Cursa acabada, es: Carrera terminada}
run.finished.body: {en: "{km} km in {time}, {calories} kcal.", ca: "{km} km en {time}, {calories} kcal.", es: "{km} km en {time}, {calories} kcal."}
run.longest.title: {en: A personal best, ca: Rècord personal, es: Récord personal}
run.longest.body: {en: "Your longest run: {km} km.", ca: "La teva cursa més llarga: {km} km.", es: "Tu carrera más larga: {km} km."}
run.fastest.title: {en: A personal best, ca: Rècord personal, es: Récord personal}
run.fastest.body: {en: "Your fastest kilometre: {time}.", ca: "El teu quilòmetre més ràpid: {time}.", es: "Tu kilómetro más rápido: {time}."}
run.overdue.title: {en: "{name} is late from a run", ca: "{name} no ha tornat de córrer", es: "{name} no ha vuelto de correr"}
run.overdue.body: {en: "They meant to be back by now. {link}", ca: "Ja hauria d’haver tornat. {link}", es: "Ya debería haber vuelto. {link}"}
run.still.title: {en: "{name} has stopped on a run", ca: "{name} s’ha aturat mentre corria", es: "{name} se ha detenido mientras corría"}
run.still.body: {en: "Their phone has not moved, or has said nothing, for {minutes} min. {link}", ca: "Fa {minutes} min que el telèfon no es mou o no diu res. {link}", es: "Hace {minutes} min que su teléfono no se mueve o no dice nada. {link}"}
run.moving.title: {en: "{name} is moving again", ca: "{name} torna a moure’s", es: "{name} vuelve a moverse"}
run.moving.body: {en: The run goes on., ca: La cursa continua., es: La carrera continúa.}
run.back.title: {en: "{name} has ended the run", ca: "{name} ha acabat de córrer", es: "{name} ha terminado de correr"}
run.back.body: {en: They ended it themselves., ca: Ho ha indicat personalment., es: Lo ha indicado personalmente.}
