import TocsinFeatureKit
import TocsinModel
import TocsinStore

/// This feature's part of a person's export.
enum CheckInExport {
  private static let checkInsInSlice = 1000
  /// A request can have 400 kB of notes.
  private static let requestsInSlice = 10

  static func members(of person: Person.ID, in transaction: AppTransaction) throws -> [String: StreamedJSON] {
    let checkIns = try transaction.checkIns.allIDs(of: .person(person))
    let requests = try transaction.helpRequests.allIDs(of: .person(person))
    return [
      "check_ins": .list(of: checkIns, sliceSize: checkInsInSlice) { ids, transaction in
        try transaction.checkIns.all(ids).map { StreamedJSON(CheckInAnswer($0, forResponder: true)) }
      },
      "help_requests": .list(of: requests, sliceSize: requestsInSlice) { ids, transaction in
        try HelpRequestAnswer.list(transaction.helpRequests.all(ids), in: transaction).map { StreamedJSON($0) }
      },
    ]
  }
}
