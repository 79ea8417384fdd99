// swift-format-ignore-file

import TocsinWording

extension PhraseBook {
  static let runs = PhraseBook(yaml: #"""
    run.split.title: {en: "Kilometre {number}", ca: "Quilòmetre {number}", es: "Kilómetro {number}"}
    run.split.body: {en: "{time} for this kilometre.", ca: "{time} en aquest quilòmetre.", es: "{time} en este kilómetro."}
    run.finished.title: {en: Run finished, ca: Cursa acabada, es: Carrera terminada}
    run.finished.body: {en: "{km} km in {time}, {calories} kcal.", ca: "{km} km en {time}, {calories} kcal.", es: "{km} km en {time}, {calories} kcal."}
    run.longest.title: {en: A personal best, ca: Rècord personal, es: Récord personal}
    run.longest.body: {en: "Your longest run: {km} km.", ca: "La vostra cursa més llarga: {km} km.", es: "Su carrera más larga: {km} km."}
    run.fastest.title: {en: A personal best, ca: Rècord personal, es: Récord personal}
    run.fastest.body: {en: "Your fastest kilometre: {time}.", ca: "El vostre quilòmetre més ràpid: {time}.", es: "Su kilómetro más rápido: {time}."}
    run.overdue.title: {en: "{name} is late from a run", ca: "{name} no ha tornat de córrer", es: "{name} no ha vuelto de correr"}
    run.overdue.body: {en: "They meant to be back by now. {link}", ca: "Ja hauria d’haver tornat. {link}", es: "Ya debería haber vuelto. {link}"}
    run.still.title: {en: "{name} has stopped on a run", ca: "{name} s’ha aturat mentre corria", es: "{name} se ha detenido mientras corría"}
    run.still.body: {en: "Their phone has not moved, or has said nothing, for {minutes} min. {link}", ca: "Fa {minutes} min que el telèfon no es mou o no diu res. {link}", es: "Hace {minutes} min que su teléfono no se mueve o no dice nada. {link}"}
    run.moving.title: {en: "{name} is moving again", ca: "{name} torna a moure’s", es: "{name} vuelve a moverse"}
    run.moving.body: {en: The run goes on., ca: La cursa continua., es: La carrera continúa.}
    run.contact_asked.title: {en: "{name} names you as a contact for runs", ca: "{name} us posa com a contacte per quan corre", es: "{name} le pone como contacto para cuando corre"}
    run.contact_asked.body:
      en: If you agree under Runs, you are told with a sound when they stop or are late. Until then such news is silent.
      ca: Si ho accepteu a Curses, rebreu un avís amb so quan s’aturi o faci tard. Fins llavors, els avisos són silenciosos.
      es: Si acepta en Carreras, recibirá un aviso con sonido cuando se detenga o se retrase. Hasta entonces, los avisos son silenciosos.
    run.contact_agreed.title: {en: "{name} is your contact for runs", ca: "{name} és el vostre contacte per quan correu", es: "{name} es su contacto para cuando usted corre"}
    run.contact_agreed.body: {en: They have agreed., ca: Ho ha acceptat., es: Lo ha aceptado.}
    run.contact_withdrew.title: {en: "{name} is no longer your contact for runs", ca: "{name} ja no és el vostre contacte per quan correu", es: "{name} ya no es su contacto para cuando usted corre"}
    run.contact_withdrew.body:
      en: If you stop or are late, they get only a silent notice. Choose someone else.
      ca: Si us atureu o feu tard, només rebrà un avís silenciós. Trieu algú altre.
      es: Si usted se detiene o se retrasa, solo recibirá un aviso silencioso. Elija a otra persona.
    run.contact_not_agreed:
      en: Your contact has not agreed yet. Until they do, they get only a silent notice if you stop or are late, and may miss it.
      ca: El vostre contacte encara no ho ha acceptat. Fins que no ho faci, només rebrà un avís silenciós si us atureu o feu tard, i pot no veure’l.
      es: Su contacto aún no ha aceptado. Hasta que lo haga, solo recibirá un aviso silencioso si usted se detiene o se retrasa, y puede no verlo.
    run.back.title: {en: "{name} has ended the run", ca: "{name} ha acabat de córrer", es: "{name} ha terminado de correr"}
    run.back.body: {en: They ended it themselves., ca: Ho ha indicat personalment., es: Lo ha indicado personalmente.}
    """#)
}
