// swift-format-ignore-file

import TocsinWording

extension PhraseBook {
  /// The words of an earthquake are a part of its digest. With other words, a known one counts as a new message.
  static let feeds = PhraseBook(yaml: #"""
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
    """#)
}
