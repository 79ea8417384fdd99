import TocsinDatabase
import TocsinFeatureKit
import TocsinModel
import TocsinStore
import TocsinSupport

/// What people write to each other, their contacts and blocks, their reports of hazards and their feedback.
package struct MessagesFeature: Feature {
  package static let migrations = [Migration.messages, .feedback]

  /// Seconds for which a report of a hazard, or feedback, is kept.
  private let reportRetention: Double

  package init(_ settings: Settings) throws(Problem) {
    reportRetention = settings.retention.alerts
  }

  package var routes: [Route] {
    ConversationRoutes.all + HazardRoutes.all + FeedbackRoutes.all
      + Relation.allCases.flatMap { RelationRoutes(relation: $0).all }
  }

  package var pruners: [Pruner] {
    [
      Pruner("hazards and feedback") { transaction in
        let cutoff = transaction.now - reportRetention
        try transaction.feedback.prune(before: cutoff)
        return try transaction.hazards.prune(before: cutoff)
      }
    ]
  }

  package var observers: [Observer] {
    [
      Observer(of: UsesWanted.self) { event, transaction in
        try transaction.conversations.hasAny(with: event.person.id) ? ["messages"] : []
      },
      Observer(of: ContactsWanted.self) { event, transaction in
        try transaction.relations.reachableContacts(of: event.person)
      },
      Observer(of: BlockWanted.self) { event, transaction in
        try transaction.relations.isBlocked(event.other, by: event.person)
      },
      Observer(of: PersonExportWanted.self) { event, transaction in
        try MessagesExport.members(of: event.person, in: transaction)
      },
      Observer(of: AccountReclaimed.self) { event, transaction in try transaction.relations.removeAll(of: event.person)
      },
      Observer(of: PersonErasing.self) { event, transaction in try transaction.messaging.eraseAll(of: event.person) },
    ]
  }
}
