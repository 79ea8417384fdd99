import TocsinModel
import TocsinProviderKit
import TocsinStore
import TocsinSupport

/// What a sender does with each answer of its provider.
extension ChannelSender: TransportDelegate {
  func transportChanged() { onChange() }

  func push(_ number: UInt64, ended verdict: Verdict) {
    let ticket = PushTicket(number)
    guard let batch = slots[ticket.slot] else { return }
    batch.noteAnswer(at: ticket.index)
    batch.unreported += 1
    totals.inFlight -= 1
    shared.unrecorded.inFlight -= 1
    shared.unrecorded.answered += 1
    if case .accepted = verdict {
      batch.outcomes.set(.accepted, at: ticket.index)
      batch.queue.accepted += 1
      totals.accepted += 1
      symptoms.failuresInARow = 0
    } else {
      handleSetback(verdict, at: ticket.index, of: batch)
    }
    if batch.inFlight == 0 { closeIfIdle(batch) }
  }

  private func handleSetback(_ verdict: Verdict, at index: Int, of batch: ActiveBatch) {
    switch verdict {
    case .accepted:
      break
    case .refused:
      batch.unreported -= 1
      shared.unrecorded.answered -= 1
      if batch.ending == nil { makeReady([Int32(index)], of: batch) }
    case .retry(let reason, let inDoubt):
      if inDoubt { batch.outcomes.doubt(index) }
      scheduleRetry(at: index, of: batch, because: reason)
    case .gone(let reason, let since):
      fail(index, of: batch, because: reason)
      retire(index, of: batch, as: .gone, since: since)
    case .failed(let reason):
      fail(index, of: batch, because: reason)
      // Some providers take no silent push at all, which says nothing of the others.
      guard batch.claim.revision.content.apple.pushType == .alert else { return }
      symptoms.failuresInARow += 1
      symptoms.lastFailure = DatedText(reason, at: clock.now)
    case .unknownToken(let reason):
      fail(index, of: batch, because: reason)
      // A phone's usual token gets this answer to a push of another type, and still takes its alerts.
      guard !batch.claim.revision.content.apple.pushType.hasOwnTokens else { return }
      retire(index, of: batch, as: .suspended, since: nil)
      batch.queue.unknownTokens += 1
      guard batch.queue.looksMisconfigured else { return }
      let text =
        "Nearly every push gets \(reason), so no device is suspended for it. Check the topic and the environment."
      symptoms.misconfiguration = DatedText(text, at: clock.now)
    case .badMessage(let reason):
      fail(index, of: batch, because: reason)
      batch.queue.badMessages += 1
      if batch.queue.isHopeless { failUnsent(beside: batch, because: reason) }
    }
  }

  private func scheduleRetry(at index: Int, of batch: ActiveBatch, because reason: String) {
    if let limit = batch.claim.revision.content.verbatim?.retryLimit, batch.outcomes.tries(at: index) >= limit {
      return fail(index, of: batch, because: reason)
    }
    batch.outcomes.noteFailedTry(reason, at: index)
    totals.retried += 1
    let wait = RetryRule.wait(
      afterTry: batch.outcomes.tries(at: index), at: batch.queue.priority, using: &shared.random)
    guard batch.ending == nil else { return }
    batch.retries.append(ActiveBatch.Retry(index: Int32(index), due: clock.uptime + wait))
  }

  private func fail(_ index: Int, of batch: ActiveBatch, because reason: String) {
    batch.outcomes.fail(index, because: reason)
    totals.failed += 1
  }

  private func retire(_ index: Int, of batch: ActiveBatch, as state: Device.State, since: Instant?) {
    let claim = batch.claim
    let retirement = Retirement(
      device: claim.devices[index], token: Bytes(claim.tokens[index]), state: state, since: since ?? claim.claimedAt)
    batch.retirements.append(retirement)
  }

  /// Fails the ready pushes of all batches in the same queue.
  private func failUnsent(beside batch: ActiveBatch, because reason: String) {
    for other in batches where other.queue === batch.queue {
      for index in other.ready {
        other.outcomes.fail(Int(index), because: reason)
      }
      other.ready = []
      if other !== batch { closeIfIdle(other) }
    }
  }
}
