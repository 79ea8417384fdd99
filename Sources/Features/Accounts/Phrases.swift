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
      mail.session.end_all.title: {en: You were signed out everywhere, ca: S’han tancat totes les vostres sessions, es: Se han cerrado todas sus sesiones}
      mail.session.end_all.body:
        en: An admin has ended your sessions. Sign in again on each device, or it will not get your alerts.
        ca: Un administrador ha tancat les vostres sessions. Torneu a iniciar la sessió a cada dispositiu, o no rebrà les vostres alertes.
        es: Un administrador ha cerrado sus sesiones. Vuelva a iniciar sesión en cada dispositivo, o no recibirá sus alertas.
      mail.person.reclaim.title: {en: Your account starts afresh, ca: El vostre compte comença de nou, es: Su cuenta empieza de nuevo}
      mail.person.reclaim.body:
        en: This address had never been confirmed, so the account may have been someone else's. Its care links, devices, contacts and other ways to sign in have ended. If you look after someone, or someone looks after you, open Care and pair again.
        ca: Aquesta adreça no s’havia confirmat mai, així que el compte podia ser d’algú altre. Se n’han tret els vincles de cura, els dispositius, els contactes i les altres maneres d’iniciar la sessió. Si teniu cura d’algú, o algú en té de vós, obriu Cura i torneu-vos a vincular.
        es: Esta dirección nunca se había confirmado, así que la cuenta podía ser de otra persona. Se han quitado sus vínculos de cuidado, dispositivos, contactos y otras formas de iniciar sesión. Si cuida de alguien, o alguien cuida de usted, abra Cuidado y vuelva a vincularse.
      mail.second_factor.add.title: {en: Your second factor is on, ca: El segon factor està activat, es: Su segundo factor está activado}
      mail.second_factor.add.body:
        en: Signing in now needs a code from an authenticator app. If you did not set this up, tell an admin at once.
        ca: Ara, per iniciar la sessió cal un codi d’una aplicació d’autenticació. Si no ho heu configurat vós, aviseu de seguida un administrador.
        es: Ahora, para iniciar sesión hace falta un código de una aplicación de autenticación. Si no lo ha configurado usted, avise enseguida a un administrador.
      mail.second_factor.remove.title: {en: Your second factor is off, ca: El segon factor està desactivat, es: Su segundo factor está desactivado}
      mail.second_factor.remove.body:
        en: Signing in no longer needs a code. If you did not turn it off, change your password and tell an admin at once.
        ca: Per iniciar la sessió ja no cal cap codi. Si no l’heu desactivat vós, canvieu la contrasenya i aviseu de seguida un administrador.
        es: Para iniciar sesión ya no hace falta un código. Si no lo ha desactivado usted, cambie la contraseña y avise enseguida a un administrador.
      mail.second_factor.reset.title: {en: Your second factor was reset, ca: S’ha restablert el segon factor, es: Se ha restablecido su segundo factor}
      mail.second_factor.reset.body:
        en: An admin has removed your second factor. Sign in and set up a new one under Account. If you did not ask for this, tell an admin at once.
        ca: Un administrador us ha tret el segon factor. Inicieu la sessió i configureu-ne un de nou a Compte. Si no ho heu demanat, aviseu de seguida un administrador.
        es: Un administrador le ha quitado el segundo factor. Inicie sesión y configure uno nuevo en Cuenta. Si no lo ha pedido, avise enseguida a un administrador.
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
