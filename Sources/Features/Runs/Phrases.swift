// swift-format-ignore-file

import TocsinWording

extension PhraseBook {
  static let runs = PhraseBook(yaml: #"""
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
    """#)
}
