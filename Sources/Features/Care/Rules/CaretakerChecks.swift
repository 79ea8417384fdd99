import TocsinModel
import TocsinStore
import TocsinSupport
import TocsinWording

extension AppTransaction {
  var caretakerChecks: CaretakerChecks { CaretakerChecks(transaction: self) }
}

/// Finds out before an emergency that a caretaker cannot be reached.
struct CaretakerChecks: TransactionScoped {
  static let testKind = "test"
  private static let testLifetime = 10 * Seconds.minute

  let transaction: AppTransaction

  /// It runs daily for each caretaker.
  func checkDevices(of caretaker: Person.ID) throws {
    guard try transaction.careCircle.looksAfterAnyone(caretaker) else { return }
    if try transaction.reachability.byPush(among: [caretaker]).isEmpty {
      try warnOfNoDevice(transaction.people.get(caretaker))
    }
    try transaction.timers.set(.caretaker, for: caretaker, at: now + Seconds.day)
  }

  func sendTestAlert(to person: Person) throws -> Alert {
    var content = Content(phrase: "care.test", from: .care, kind: Self.testKind)
    let ways = try [ContactWay.sms, .voice].filter { try transaction.addressBook.obstacle(to: person, by: $0) == nil }
    content.reach = ways.map { LadderStep(by: $0) }
    let alert = try transaction.publishing.sendPersonalAlert(
      content, to: Audience(people: [person.id]), priority: .urgent, lifetime: Self.testLifetime)
    if alert.revision.counts.targeted == 0 { try warnOfNoDevice(person) }
    return alert
  }

  /// The warning names nobody, since who is in care is no admin's business.
  func warnings() throws -> [Warning] {
    let caretakers = try transaction.careCircle.caretakersByPatient()
    let reachable = try transaction.reachability.byAnyMeans(among: Set(caretakers.values.joined()))
    let alone = try transaction.patients.allIDs().count { id in
      let own = caretakers[id] ?? []
      guard reachable.isDisjoint(with: own), let patient = try transaction.patients.find(id) else { return false }
      return try transaction.reachability.byAnyMeans(among: own, orBy: patient.reach(at: installation)).isEmpty
    }
    guard alone > 0 else { return [] }
    let text = """
      People in care none of whose caretakers can be reached: \(alone.grouped). Their SOS and their alarms tell nobody. \
      A caretaker needs a phone that gets pushes, an email address with the `smtp` setting, or a verified number with `sms`.
      """
    return [.gap("no_caretaker_reachable", text)]
  }

  private func warnOfNoDevice(_ person: Person) throws {
    try transaction.letters.send(Text(phrase: "care.no_device", from: .care, in: person.language), to: person)
  }
}
