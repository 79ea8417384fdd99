import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport
import TocsinWording

/// An announcement as a message in Slack or Teams. In neither can an alert's words become markup or a mention.
struct ChatPost {
  /// Bytes. Teams refuses a message of more than about 28 KB, and JSON can double a text.
  private static let bodyLimit = 8000

  private let heading: String?
  private let body: String
  private let byline: String?
  private let link: String
  private let linkLabel: String

  init(_ announcement: Announcement, for webhook: Webhook, in transaction: AppTransaction) {
    let language = webhook.language
    let url = transaction.installation.url
    linkLabel = Self.phrases.fill("open", in: language)
    guard let alert = announcement.alert, announcement.kind != .helpRequested else {
      heading = Self.phrases.fill("help.title", in: language)
      body = Self.phrases.fill("help.body", in: language)
      byline = nil
      link = url + "/console"
      return
    }
    let revision = alert.revision
    var text = revision.content.text(for: language)
    if announcement.kind == .alertCancelled {
      text = Text(phrase: "withdrawn", from: Self.phrases, in: language, ["title": text.heading])
    } else if revision.scope == .all, revision.number > 1, revision.startsAt > alert.startsAt {
      text.title = Self.phrases.fill("update", in: language, ["title": text.heading])
    }
    let priority = Self.phrases.fill("priority", in: language, ["priority": String(revision.priority.rawValue)])
    let id = transaction.ids.text(alert.id)
    heading = text.title
    let ownLink = announcement.kind == .alertCancelled ? nil : revision.content.url
    body = [text.body.cut(to: Self.bodyLimit), ownLink].compactMap { $0 }.joined(separator: "\n")
    byline = [priority, revision.placeName, alert.latestAuthor].compactMap { $0 }.joined(separator: " · ")
    link = alert.isPublic ? "\(url)/alerts/\(id)" : "\(url)/console#/alerts/\(id)"
  }

  /// For an incoming webhook of Slack.
  var slack: JSON {
    let lines = [heading, body, byline].compactMap { $0 }.joined(separator: "\n")
    let escaped = lines.replacing("&", with: "&amp;").replacing("<", with: "&lt;").replacing(">", with: "&gt;")
    return ["text": "\(escaped)\n\(link)", "mrkdwn": false]
  }

  /// An Adaptive Card, for a workflow of Teams. A `TextRun` reads no Markdown, as a `TextBlock` would.
  var teams: JSON {
    func block(_ run: JSON) -> JSON { ["type": "RichTextBlock", "inlines": [run]] }
    var blocks: [JSON] = []
    if let heading { blocks.append(block(["type": "TextRun", "text": heading, "weight": "Bolder", "size": "Large"])) }
    blocks.append(block(["type": "TextRun", "text": body]))
    if let byline { blocks.append(block(["type": "TextRun", "text": byline, "isSubtle": true])) }
    let action: JSON = ["type": "Action.OpenUrl", "title": linkLabel, "url": link]
    let card: JSON = [
      "$schema": "http://adaptivecards.io/schemas/adaptive-card.json", "type": "AdaptiveCard", "version": "1.2",
      "body": blocks, "actions": [action],
    ]
    let attachment: JSON = ["contentType": "application/vnd.microsoft.card.adaptive", "content": card]
    return ["type": "message", "attachments": [attachment]]
  }

  private static let phrases = PhraseBook(
    yaml: #"""
      open: {en: Open, ca: Obre, es: Abrir}
      priority: {en: "Priority {priority}", ca: "Prioritat {priority}", es: "Prioridad {priority}"}
      update: {en: "Update: {title}", ca: "Actualització: {title}", es: "Actualización: {title}"}
      withdrawn.title: {en: "Withdrawn: {title}", ca: "Retirada: {title}", es: "Retirada: {title}"}
      withdrawn.body:
        en: "The alert is no longer being sent. No all-clear has been given."
        ca: "L’alerta ja no s’envia. No s’ha anunciat la fi de l’alerta."
        es: "La alerta ya no se envía. No se ha anunciado el fin de la alerta."
      help.title: {en: Someone needs help, ca: Algú necessita ajuda, es: Alguien necesita ayuda}
      help.body: {en: "The console says who and where.", ca: "La consola diu qui i on.", es: "La consola dice quién y dónde."}
      """#)
}
