/// Sends errands, and keeps trying those that wait. No errand waits behind a less urgent one.
actor Courier {
  private struct Trip {
    let errand: Errand
    let task: Task<HelpCall?, any Error>
  }

  /// The server takes so many fixes in one request.
  static let fixesInBatch = 1000

  private let connection: Connection
  private let registrar: Registrar
  private let outbox: Outbox
  private let onLateOutcome: @Sendable (LateOutcome) -> Void
  /// The requests that are under way, by the names of their letters.
  private var trips: [String: Trip] = [:]
  private var sendingFixes: Task<Void, any Error>?
  private var retrying: Task<Void, Never>?
  /// Whether something has failed since the retries last looked.
  private var hasNewFailure = false

  init(
    connection: Connection, registrar: Registrar, outbox: Outbox,
    onLateOutcome: @escaping @Sendable (LateOutcome) -> Void
  ) {
    self.connection = connection
    self.registrar = registrar
    self.outbox = outbox
    self.onLateOutcome = onLateOutcome
  }

  deinit { retrying?.cancel() }

  /// Writes an errand to disk, and tries it once.
  /// - Throws: If the server refuses it for good, or if it can be neither sent nor written.
  func send(_ errand: Errand) async throws -> Delivery<HelpCall?> {
    let letter = outbox.letter(for: errand)
    // A full disk must not stop a call for help.
    let keeping = Result { try outbox.keep(letter) }
    for earlier in outbox.letters(in: errand.tray)
    where earlier.name != letter.name && errand.supersedes(earlier.errand) {
      outbox.remove(earlier)
    }
    do {
      return .sent(try await carry(letter))
    } catch let error as TocsinError where error.isTemporary {
      try keeping.get()
      return .waiting(error)
    }
  }

  /// Writes fixes to disk, and sends them with all that wait, since the server judges a walk by its whole course.
  func send(fixes: [Fix]) async throws -> Delivery<Void> {
    for start in stride(from: 0, to: fixes.count, by: Self.fixesInBatch) {
      let letter = outbox.letter(for: .fixes(Array(fixes[start...].prefix(Self.fixesInBatch))))
      do {
        try outbox.keep(letter)
      } catch {
        _ = try await carry(letter)
      }
    }
    do {
      try await sendFixes()
      return .sent(())
    } catch let error as TocsinError where error.isTemporary {
      return .waiting(error)
    }
  }

  /// Tries all that waits, the most urgent first.
  /// - Returns: Why something still waits. Nil if nothing does.
  func sendWaiting() async -> TocsinError? {
    let wasRefused = await registrar.refusal != nil
    var hindrance = await sendLetters(in: .calls)
    if (try? registrar.record())?.owesAnything == true {
      do {
        try await registrar.catchUp()
      } catch {
        hindrance = hindrance ?? Self.temporary(error)
      }
    }
    let refusal = await registrar.refusal
    if let refusal, !wasRefused { onLateOutcome(.registrationRefused(refusal)) }

    for tray in [Errand.Tray.answers, .receipts] where hindrance == nil {
      hindrance = await sendLetters(in: tray)
    }
    if hindrance == nil {
      do {
        try await sendFixes()
      } catch {
        hindrance = Self.temporary(error)
      }
    }
    return hindrance ?? refusal.map(TocsinError.notRegistered)
  }

  /// Goes on with `sendWaiting` for as long as something waits and the client lives.
  func keepTrying(after error: TocsinError?) {
    hasNewFailure = true
    guard retrying == nil else { return }
    retrying = Task { [weak self] in
      var backoff = Backoff()
      var hindrance = error
      while (try? await backoff.pause(after: hindrance)) != nil, let self {
        hindrance = await retry()
        if await endRetriesIfDone(hindrance: hindrance) { return }
      }
    }
  }

  private func retry() async -> TocsinError? {
    hasNewFailure = false
    return await sendWaiting()
  }

  private func endRetriesIfDone(hindrance: TocsinError?) -> Bool {
    guard hindrance == nil, !hasNewFailure else { return false }
    retrying = nil
    return true
  }

  /// Drops the errands that wait, where `isDropped` says so.
  func discard(where isDropped: @Sendable (Errand) -> Bool) {
    outbox.all.filter { isDropped($0.errand) }.forEach(outbox.remove)
  }

  // MARK: Trips

  private func sendLetters(in tray: Errand.Tray) async -> TocsinError? {
    for letter in outbox.letters(in: tray) where trips[letter.name] == nil && outbox.holds(letter) {
      do {
        onLateOutcome(.sent(letter.errand, try await carry(letter)))
      } catch TocsinError.refused(let refusal) where !refusal.isTemporary {
        onLateOutcome(.refused(letter.errand, refusal))
      } catch {
        return Self.temporary(error)
      }
    }
    return nil
  }

  /// One upload runs at a time, so that fixes arrive in their order.
  private func sendFixes() async throws {
    if let sendingFixes { return try await sendingFixes.value }
    let task = Task {
      defer { sendingFixes = nil }
      while case (let letters, let fixes) = nextBatch(), !letters.isEmpty {
        do {
          _ = try await carry(outbox.letter(for: .fixes(fixes)))
        } catch let error as TocsinError where !error.isTemporary {
          letters.forEach(outbox.remove)
          throw error
        }
        letters.forEach(outbox.remove)
      }
    }
    sendingFixes = task
    try await task.value
  }

  private func nextBatch() -> (letters: [Outbox.Letter], fixes: [Fix]) {
    var letters: [Outbox.Letter] = []
    var batch: [Fix] = []
    for letter in outbox.letters(in: .fixes, limit: Self.fixesInBatch) {
      guard case .fixes(let fixes) = letter.errand, batch.count + fixes.count <= Self.fixesInBatch else { break }
      letters.append(letter)
      batch += fixes
    }
    return (letters, batch.sorted { $0.time < $1.time })
  }

  /// Sends a letter, and takes it from the outbox unless it is worth another try.
  private func carry(_ letter: Outbox.Letter) async throws -> HelpCall? {
    let outdated = trips.values.filter { letter.errand.contradicts($0.errand) }
    let task = Task { [connection, registrar] in
      // An older "I am safe" must not land after "I need help".
      for trip in outdated {
        trip.task.cancel()
        _ = await trip.task.result
      }
      return try await registrar.asDevice { try await letter.errand.send(over: connection, as: $0) }
    }
    trips[letter.name] = Trip(errand: letter.errand, task: task)
    defer { trips[letter.name] = nil }
    do {
      let call = try await task.value
      outbox.remove(letter)
      return call
    } catch let error as TocsinError where !error.isTemporary {
      outbox.remove(letter)
      throw error
    }
  }

  /// Nil for a refusal that another try would not change.
  private static func temporary(_ error: any Error) -> TocsinError? {
    guard let known = error as? TocsinError else { return .unreachable(error.localizedDescription) }
    return known.isTemporary ? known : nil
  }
}
