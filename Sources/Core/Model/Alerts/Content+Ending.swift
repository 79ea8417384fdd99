import TocsinSupport
import TocsinWording

/// The words with which an alert ends. They name the alert in each of its languages, so that nobody takes them for the
/// end of another.
extension Content {
  /// - Parameter language: That of whoever ends the alert.
  package func allClear(writtenIn language: String?, amidOtherAlerts: Bool) -> Content {
    ending(Self.allClearKind, writtenIn: language, addingPhrase: amidOtherAlerts ? "others" : nil)
  }

  /// - Parameter language: That of whoever ends the alert.
  package func retraction(writtenIn language: String?, amidOtherAlerts: Bool) -> Content {
    ending(Self.retractionKind, writtenIn: language, addingPhrase: amidOtherAlerts ? "others" : nil)
  }

  private func ending(_ kind: String, writtenIn writersLanguage: String?, addingPhrase extra: String?) -> Content {
    func text(naming warning: Text, in language: String) -> Text {
      var text = Text(phrase: kind, from: Self.endings, in: language, ["title": warning.heading])
      text.title = text.title?.cut(to: Text.titleLimit)
      if let extra { text.body += " " + Self.endings.fill(extra, in: language) }
      return text
    }
    let mainLanguage = likelyMainLanguage(ifWrittenBy: PhraseBook.language(for: writersLanguage))
    var ending = Content(text(naming: main, in: mainLanguage), kind: kind)
    for language in Set(PhraseBook.languages).subtracting([mainLanguage]).union(translations.keys) {
      ending.translations[language] = text(naming: unmarkedText(for: language), in: language)
    }
    return ending
  }

  /// An alert does not say what language its main text is in, but it is none that the text is translated into.
  private func likelyMainLanguage(ifWrittenBy writersLanguage: String) -> String {
    let translated = translations.keys.map(Language.base)
    return ([writersLanguage] + PhraseBook.languages).first { !translated.contains($0) } ?? writersLanguage
  }

  private static let endings = PhraseBook(
    yaml: #"""
      all_clear.title:
        en: "All clear: {title}"
        ar: "زال الخطر: {title}"
        ca: "Fi de l’alerta: {title}"
        de: "Entwarnung: {title}"
        es: "Fin de la alerta: {title}"
        fr: "Fin d’alerte : {title}"
        it: "Cessato allarme: {title}"
        ja: "解除：{title}"
        ko: "경보 해제: {title}"
        nl: "Einde alarm: {title}"
        pl: "Odwołanie alarmu: {title}"
        pt: "Fim do alerta: {title}"
        uk: "Відбій: {title}"
        zh: "警报解除：{title}"
      all_clear.body:
        en: "The alert “{title}” is over."
        ar: "انتهى التنبيه «{title}»."
        ca: "L’alerta «{title}» s’ha acabat."
        de: "Die Warnung „{title}“ ist aufgehoben."
        es: "La alerta «{title}» ha terminado."
        fr: "L’alerte « {title} » est terminée."
        it: "L’allarme «{title}» è terminato."
        ja: "「{title}」は解除されました。"
        ko: "“{title}” 경보가 해제되었습니다."
        nl: "Het alarm ‘{title}’ is voorbij."
        pl: "Alarm „{title}” został odwołany."
        pt: "O alerta “{title}” terminou."
        uk: "Тривогу «{title}» скасовано."
        zh: "“{title}”警报已解除。"
      retraction.title:
        en: "Sent by mistake: {title}"
        ar: "أُرسل عن طريق الخطأ: {title}"
        ca: "Enviada per error: {title}"
        de: "Fehlalarm: {title}"
        es: "Enviada por error: {title}"
        fr: "Envoyée par erreur : {title}"
        it: "Inviato per errore: {title}"
        ja: "誤報：{title}"
        ko: "오발령: {title}"
        nl: "Per vergissing verzonden: {title}"
        pl: "Wysłano przez pomyłkę: {title}"
        pt: "Enviado por engano: {title}"
        uk: "Надіслано помилково: {title}"
        zh: "误发：{title}"
      retraction.body:
        en: "The alert “{title}” was a mistake. Please disregard it."
        ar: "أُرسل التنبيه «{title}» عن طريق الخطأ. يُرجى تجاهله."
        ca: "L’alerta «{title}» ha estat un error. No en feu cas."
        de: "Die Warnung „{title}“ war ein Irrtum. Bitte beachten Sie sie nicht."
        es: "La alerta «{title}» fue un error. No la tenga en cuenta."
        fr: "L’alerte « {title} » était une erreur. N’en tenez pas compte."
        it: "L’allarme «{title}» è stato un errore. Non tenetene conto."
        ja: "「{title}」は誤報でした。対応は不要です。"
        ko: "“{title}” 경보는 잘못 발송되었습니다. 무시하십시오."
        nl: "Het alarm ‘{title}’ was een vergissing. U kunt het negeren."
        pl: "Alarm „{title}” był pomyłką. Prosimy go zignorować."
        pt: "O alerta “{title}” foi um engano. Ignore-o."
        uk: "Тривогу «{title}» надіслано помилково. Не зважайте на неї."
        zh: "“{title}”警报为误发，请忽略。"
      others:
        en: "Any other alert that you have had still applies."
        ar: "أي تنبيه آخر وصلك لا يزال ساريًا."
        ca: "Qualsevol altra alerta que hàgiu rebut continua en vigor."
        de: "Alle anderen Warnungen, die Sie erhalten haben, gelten weiter."
        es: "Cualquier otra alerta que haya recibido sigue en vigor."
        fr: "Toute autre alerte reçue reste en vigueur."
        it: "Ogni altro allarme ricevuto resta in vigore."
        ja: "ほかの警報は引き続き有効です。"
        ko: "다른 경보는 계속 유효합니다."
        nl: "Elk ander alarm dat u hebt ontvangen blijft van kracht."
        pl: "Pozostałe otrzymane alarmy nadal obowiązują."
        pt: "Qualquer outro alerta recebido continua em vigor."
        uk: "Інші отримані вами тривоги залишаються чинними."
        zh: "您收到的其他警报仍然有效。"
      """#)
}
