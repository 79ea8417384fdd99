// swift-format-ignore-file

import TocsinWording

extension PhraseBook {
  static let places = PhraseBook(yaml: #"""
    place.nearest: {en: "Nearest {kind}:", ca: "{kind} més a prop:", es: "{kind} más cerca:"}
    place.unsure: {en: "(from your last known position)", ca: "(des de la vostra última posició)", es: "(desde su última posición conocida)"}
    place.compass: {en: N NE E SE S SW W NW, ca: N NE E SE S SO O NO, es: N NE E SE S SO O NO}
    place.kind.assembly_point: {en: assembly point, ca: Punt de trobada, es: Punto de encuentro}
    place.kind.defibrillator: {en: defibrillator, ca: Desfibril·lador, es: Desfibrilador}
    place.kind.exit: {en: exit, ca: Sortida, es: Salida}
    place.kind.health_centre: {en: health centre, ca: Centre de salut, es: Centro de salud}
    place.kind.shelter: {en: shelter, ca: Refugi, es: Refugio}
    place.kind.toilet: {en: toilet, ca: Lavabo, es: Aseo}
    """#)
}
