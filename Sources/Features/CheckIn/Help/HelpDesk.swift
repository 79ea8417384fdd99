import TocsinFeatureKit
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var helpDesk: HelpDesk { HelpDesk(transaction: self) }
}

/// The rules of a request for help: what its sender does with it, and what responders do.
struct HelpDesk: TransactionScoped {
  /// Notes of one request.
  private static let noteLimit = 200
  /// Seconds after it was taken from which asking again opens a request anew.
  private static let forgottenAfter = 1800.0

  let transaction: AppTransaction

  private var requests: HelpRequestStore { transaction.helpRequests }

  // MARK: The sender

  /// A sender has one request until it is closed. Asking again brings it up to date. Half an hour after it was taken,
  /// that also opens the request again, since whoever took it may have forgotten to close it.
  func ask(_ sender: Sender, text: String?, answering alert: Alert.ID? = nil) throws -> HelpReceipt {
    let isReopened = try requests.reopenCurrent(of: sender.respondent, ifUnchangedSince: now - Self.forgottenAfter)
    let known = try requests.lockCurrent(of: sender.respondent)
    if let known { try requests.update(known.id, from: sender, text: text) }
    let id = try known?.id ?? requests.add(from: sender, text: text, answering: alert)
    let presumedPerson = sender.person ?? sender.unconfirmedFor
    if let presumedPerson {
      try transaction.notify(
        HelpRequested(person: presumedPerson, text: text, fix: sender.fix, isConfirmed: sender.person != nil))
    }

    let isReworded = known != nil && text != nil && text != known?.text
    if isReworded, let oldText = known?.text?.nonEmpty {
      try addNote("Their text was: \(oldText)", to: id, by: .system)
    }
    let calls = transaction.responderCalls
    if let taker = known?.taker {
      if isReworded { try calls.announceNewText(from: sender.person, takenBy: taker) }
      let caretakers = try calls.reachableCaretakers(of: presumedPerson)
      return HelpReceipt(id: id, isNew: false, called: 1 + caretakers.count, taker: taker.name)
    }

    try calls.start()
    let called = try calls.peopleCalled(for: presumedPerson).count
    if known == nil || isReopened {
      try transaction.senderUpdates.confirmOpening(
        of: id, to: sender.respondent, at: sender.position, isAnyoneCalled: called > 0)
      try transaction.notify(HelpCalled.request(ids.text(id)))
    }
    return HelpReceipt(id: id, isNew: known == nil, called: called, taker: nil)
  }

  /// Someone may say that they are safe under threat or by mistake, so it is for a responder to close the request.
  func noteNowSafe(_ sender: Respondent) throws {
    guard let request = try requests.lockCurrent(of: sender) else { return }
    try addNote("They have since answered that they are safe.", to: request.id, by: .system)
  }

  // MARK: Responders

  /// Takes, gives back, closes or annotates a request.
  func handle(_ id: HelpRequest.ID, state wanted: HelpRequest.State?, note: String?, by principal: Principal) throws {
    let request = try requests.lock(id)
    if let note { try addNote(note, to: id, by: principal) }
    guard let wanted else { return }
    if wanted == .taken, request.state == .taken, let taker = request.taker, !taker.isSame(as: principal) {
      throw Problem.conflict("\(taker.name) has taken it.", code: "already_taken")
    }
    guard wanted != request.state else { return }
    guard request.state != .closed else { throw Problem.conflict("The request is closed.", code: "request_closed") }

    try transaction.audit.record("help.\(wanted.rawValue)", subject: ids.text(id), by: principal)
    guard wanted != .open else { return try giveBack(request) }
    try requests.set(wanted, of: id, by: principal)
    try transaction.senderUpdates.send(
      wanted == .taken ? .taken : .closed, to: request.sender, responder: principal.name)
  }

  private func giveBack(_ request: HelpRequestStore.Summary) throws {
    try requests.reopen(request.id)
    try transaction.responderCalls.start()
    let called = try transaction.responderCalls.peopleCalled(for: request.sender.person)
    try transaction.senderUpdates.confirmOpening(
      of: request.id, to: request.sender, at: nil, isAnyoneCalled: !called.isEmpty)
  }

  /// Beyond the limit, Tocsin's own note is dropped, so that it never fails a call for help.
  private func addNote(_ text: String, to id: HelpRequest.ID, by author: Principal) throws {
    var notes = try requests.notes(of: id)
    guard notes.count < Self.noteLimit else {
      if author.kind == .system { return }
      throw Problem.conflict("The request has \(Self.noteLimit) notes, which is the limit.", code: "too_many_notes")
    }
    notes.append(HelpRequest.Note(by: author.name, time: now.description, text: text))
    try requests.setNotes(notes, of: id)
  }
}
