import TocsinModel
import TocsinSupport

/// Queues the messages of one slice of a job. Each method returns the last person that it has dealt with, or nil if
/// that was the end.
struct StepSender: TransactionScoped {
  /// An alert to more people than this is bulk, and waits behind the smaller ones.
  private static let largestSmallAlert = 20

  let transaction: AppTransaction
  let alert: Alert
  let job: LadderJob
  let sliceSize: Int

  private var after: Person.ID { Person.ID(row: job.doneThrough) }

  func send(_ rung: Rung, onlyToThoseWithoutPush: Bool) throws -> Person.ID? {
    guard let step = alert.step(at: rung) else { return nil }
    let wording = try transaction.alerts.wording(of: alert)
    let page =
      if let person = job.onlyPerson {
        Slice<Person.ID, Person.ID>(items: [person], next: nil)
      } else {
        try transaction.alertPeople.page(of: alert, since: wording.id, after: after, limit: sliceSize)
      }
    var people = Set(page.items)
    if onlyToThoseWithoutPush { people.subtract(try transaction.reachability.withPushDevice(among: people)) }
    if let excuse = step.unless {
      people.subtract(try transaction.responses.excused(among: Array(people), by: excuse, from: alert, since: wording))
    }
    let isBulk = page.next != nil || after != .lowest || page.items.count > Self.largestSmallAlert
    let since = rung.wayOfAskingAgain == nil ? wording.id : job.revision
    try queue(step, at: rung, to: people, since: since, isBulk: isBulk)
    return page.next
  }

  /// The message takes the rung of the ladder's own first step by that way, so that this step does not send it again.
  func followUp(on earlier: Alert.ID) throws -> Person.ID? {
    let wording = try transaction.alerts.wording(of: alert)
    let told = try transaction.alertMessages.told(of: earlier, before: wording.id, after: after, limit: sliceSize)
    let everyone = Set(told.items.map(\.person))
    let isBulk = told.next != nil || after != .lowest || everyone.count > Self.largestSmallAlert
    if alert.revision.scope != .reached { try transaction.alertPeople.add(Array(everyone), to: alert.revision) }
    for (way, alike) in Dictionary(grouping: told.items, by: \.way) {
      let rung = alert.revision.content.ladder.firstIndex { $0.way == way }.map(Rung.init) ?? .followUp
      var people = Set(alike.map(\.person))
      if alert.isPersonal { people.formIntersection(try transaction.inbox.addressees(of: alert.id)) }
      try queue(LadderStep(by: way), at: rung, to: people, since: wording.id, isBulk: isBulk)
    }
    return told.next
  }

  private func queue(_ step: LadderStep, at rung: Rung, to wanted: Set<Person.ID>, since: Revision.ID, isBulk: Bool)
    throws
  {
    guard !wanted.isEmpty else { return }
    let revision = alert.revision
    let wasQueued = try transaction.alertMessages.served(
      of: alert.id, by: step.way, at: rung, since: since, among: wanted)
    for person in try transaction.people.all(wanted.filter { wasQueued[$0] != true }) {
      var message = OutgoingMessage(
        to: step.way.outlet, body: "", priority: revision.priority, expiresAt: revision.expiresAt)
      message.person = person.id
      message.alert = alert.id
      message.revision = revision.id
      message.sequence = "\(alert.id) \(person.id)"
      message.rung = rung
      message.excuse = step.unless
      message.isBulk = isBulk
      if let obstacle = try transaction.addressBook.obstacle(to: person, by: step.way) {
        if wasQueued[person.id] == nil { try transaction.outgoing.recordUnsendable(message, because: obstacle) }
        continue
      }
      // After quiet hours the ladder starts over, so that the push that has waited too has its chance.
      let endOfQuiet = revision.waitsOutQuietHours ? person.endOfQuiet(after: now) : nil
      try transaction.outgoing.enqueue(message, dueAt: endOfQuiet.map { $0 + Double(step.after) })
    }
  }
}

extension Alert {
  /// Nil if a quiet update has since taken that step away.
  func step(at rung: Rung) -> LadderStep? {
    guard rung != .repeatEmail else { return LadderStep(by: .email, unless: .acknowledged) }
    if let way = rung.wayOfAskingAgain { return LadderStep(by: way, unless: .acknowledged) }
    let ladder = revision.content.ladder
    return ladder.indices.contains(rung.number) ? ladder[rung.number] : nil
  }
}
