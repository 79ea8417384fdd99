// swift-format-ignore-file
import TocsinWording

let phrases = PhraseBook(
  yaml: #"""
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
