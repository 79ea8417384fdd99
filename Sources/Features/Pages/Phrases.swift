// swift-format-ignore-file
import TocsinWording

let phrases = PhraseBook(
  yaml: #"""
    page.alerts: {en: Latest alerts, ca: Últimes alertes, es: Últimas alertas}
    page.calm: {en: No alert is in force., ca: No hi ha cap alerta en vigor., es: No hay ninguna alerta en vigor.}
    page.live: {en: In force, ca: En vigor, es: En vigor}
    page.expired: {en: Expired, ca: Caducada, es: Caducada}
    page.withdrawn: {en: Withdrawn, ca: Retirada, es: Retirada}
    page.retracted: {en: Sent by mistake, ca: Enviada per error, es: Enviada por error}
    page.all_clear: {en: All clear, ca: Fi de l’alerta, es: Fin de la alerta}
    page.no_all_clear:
      en: "No all-clear has been given. The danger may not be over."
      ca: "No s’ha anunciat la fi de l’alerta. El perill pot continuar."
      es: "No se ha anunciado el fin de la alerta. El peligro puede continuar."
    page.lost:
      en: "No connection. This page may be out of date. Last contact:"
      ca: "Sense connexió. Aquesta pàgina pot estar desfasada. Últim contacte:"
      es: "Sin conexión. Esta página puede estar desactualizada. Último contacto:"
    page.more: {en: "Further alerts: {count}", ca: "Més alertes: {count}", es: "Más alertas: {count}"}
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
    """#)
