// swift-format-ignore-file
import TocsinWording

extension AccountsFeature {
  static let phrases = PhraseBook(
    yaml: #"""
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
      """#)
}
