// swift-format-ignore-file
import TocsinWording

let phrases = PhraseBook(
  yaml: #"""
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
    """#)
