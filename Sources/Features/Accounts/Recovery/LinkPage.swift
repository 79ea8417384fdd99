import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinSupport
import TocsinWording

/// The page behind a mailed link.
struct LinkPage {
  let purpose: TicketPurpose
  let language: String?

  /// The form that uses the link up, with what was wrong the last time.
  func form(token: String, problem: Problem? = nil) throws -> Response {
    var values = commonValues
    values["token"] = token.json
    if let problem {
      let explanation = problem.code == Problem.badLink.code ? phrase("bad_link") : problem.detail
      values["problem"] = explanation.json
    }
    return try Response(problem?.status ?? 200, page: Template.page("link", values))
  }

  func done() throws -> Response {
    var values = commonValues
    values["done"] = phrase("\(purpose.name).done").json
    return try Response(page: Template.page("link", values))
  }

  private var commonValues: JSON {
    [
      "language": PhraseBook.language(for: language), "title": phrase("\(purpose.name).title"),
      "isReset": purpose == .resetPassword, "label": phrase("password"), "token": JSON.null, "done": JSON.null,
      "problem": JSON.null,
    ]
  }

  private func phrase(_ key: String) -> String {
    AccountsFeature.phrases.fill("page.\(key)", in: language)
  }
}

extension Problem {
  static let badLink = Problem.invalid("The link has been used or has expired. Ask for a new one.", code: "bad_link")
}
