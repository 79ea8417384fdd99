import TocsinStore

/// A report on its way to the ledger, and what its batch can forget once it is on disk.
struct PendingReport {
  let batch: ActiveBatch
  let sender: ChannelSender
  let report: BatchReport
  /// The answers that it records.
  let answers: Int
  private let retirementsDecided: Int

  /// - Parameter releaseAfter: Nil keeps the batch in hand.
  init(_ batch: ActiveBatch, of sender: ChannelSender, releaseAfter: Double?) {
    self.batch = batch
    self.sender = sender
    answers = batch.unreported
    // The first few unknown tokens do not yet show whether the fault is theirs, so they wait for the batch to end.
    let decided = batch.retirements.prefix { $0.state == .gone || releaseAfter != nil }
    retirementsDecided = decided.count
    let believed = decided.filter { $0.state == .gone || !batch.queue.looksMisconfigured }
    report = BatchReport(
      lease: batch.claim.lease, outcomes: batch.outcomes, retirements: believed, releaseAfter: releaseAfter)
  }

  var isFinal: Bool { report.releaseAfter != nil }

  func markRecorded() {
    batch.unreported -= answers
    batch.retirements.removeFirst(retirementsDecided)
  }
}
