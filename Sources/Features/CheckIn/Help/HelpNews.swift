import TocsinFeatureKit
import TocsinModel
import TocsinStore
import TocsinWording

/// What the sender of a request for help is told.
enum HelpNews: String {
  case open, taken, closed
  /// Nobody can be reached.
  case nobody
  /// People are being called, and none has taken the request for too long.
  case untaken

  /// The start of the keys of its title and its body.
  var phrase: String { "help.\(rawValue)" }

  var phraseBook: PhraseBook { self == .nobody ? HelpAnswer.phrases : CheckInFeature.phrases }

  /// It is urgent when the sender has to look for help elsewhere.
  var priority: Priority { self == .nobody || self == .untaken ? .urgent : .high }
}

extension HelpReceipt {
  fileprivate var news: HelpNews {
    guard taker == nil else { return .taken }
    return called > 0 ? .open : .nobody
  }

  func words(in language: String?, at installation: Installation) -> String {
    var values = installation.emergencyPhraseValues
    values["name"] = taker
    return news.phraseBook.fill(news.phrase + ".body", in: language, values)
  }
}

extension HelpAnswer {
  init(_ receipt: HelpReceipt, for request: RequestContext) {
    let news = receipt.news
    self.init(
      called: receipt.called, phrase: news.phrase + ".body", from: news.phraseBook, ["name": receipt.taker ?? ""],
      for: request)
  }
}
