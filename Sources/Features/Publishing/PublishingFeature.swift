import TocsinFeatureKit
import TocsinSupport

/// What publishers do with alerts: send, correct, approve and end them, see what became of them, and save them as
/// templates. Recipients acknowledge here, and anyone can read the public ones.
package struct PublishingFeature: Feature {
  private let reports = PeopleReports()
  private let receipts = ReceiptDesk()

  package init(_ settings: Settings) throws(Problem) {}

  package var routes: [Route] {
    let groups = [
      PublishingRoutes.all, ReadingRoutes(reports: reports).all, DeliveryRoutes.all, TemplateRoutes.all,
      AnswerPage.routes,
    ]
    return groups.flatMap { $0 } + [AlertExport.route, RecipientList(reports: reports).route, receipts.route]
  }
}
