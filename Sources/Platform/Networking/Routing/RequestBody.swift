import TocsinSupport

/// A request's body, handed from the loop to one handler. It cannot be read without naming a limit.
package final class RequestBody: Sendable {
  private struct State {
    /// The bytes that have arrived and that the handler has not yet taken.
    var waiting = Bytes()
    var totalBytes = 0
    var isComplete = false
    var isAborted = false
    /// Whether the handler has asked for the body, which is what a client that expects `100 Continue` waits for.
    var hasAsked = false
    var reader: CheckedContinuation<Void, Never>?

    var hasNews: Bool { !waiting.isEmpty || isComplete || isAborted }
  }

  /// The bytes that any body may hold.
  private static let ownRoom = 64 << 10
  /// The bytes that all larger bodies of untrusted clients may hold together.
  private static let sharedRoom = 128 << 20
  private static let sharedRoomInUse = Atomic(0)
  /// The seconds after which a client that found the shared room full is told to try again.
  private static let retrySeconds = 10

  /// This body's part of `sharedRoomInUse`.
  private let borrowedBytes = Atomic(0)
  private let isTrusted = Atomic(false)
  private let state = Mutex(State())
  private let exchange: LoopBound<Exchange>
  private let declaredLength: Int?

  init(_ exchange: LoopBound<Exchange>, declaredLength: Int?) {
    self.exchange = exchange
    self.declaredLength = declaredLength
  }

  deinit {
    Self.sharedRoomInUse.subtract(borrowedBytes.load(ordering: .relaxed), ordering: .relaxed)
  }

  // MARK: For the loop

  func append(_ bytes: Bytes, isLast: Bool) {
    updateAndWakeReader { state in
      if state.waiting.isEmpty {
        // Taking the array over saves a copy.
        state.waiting = bytes
      } else {
        state.waiting += bytes
      }
      state.totalBytes += bytes.count
      state.isComplete = isLast
    }
  }

  func abort() {
    updateAndWakeReader { state in state.isAborted = !state.isComplete }
  }

  private func updateAndWakeReader(_ change: (inout State) -> Void) {
    let reader = state.withLock { state in
      change(&state)
      return state.reader.take()
    }
    reader?.resume()
  }

  // MARK: For the handler

  /// Lets the body be collected whatever other clients are sending.
  package func trust() { isTrusted.store(true, ordering: .relaxed) }

  /// The next piece, or nil at the end. `limit` is for the whole body.
  package func next(limit: Int) async throws(Problem) -> Bytes? {
    while true {
      let snapshot = takeWaitingBytes()
      guard max(snapshot.totalBytes, declaredLength ?? 0) <= limit else {
        throw .tooLarge("The body may have at most \(limit.grouped) bytes.")
      }

      let piece = snapshot.waiting
      if snapshot.isComplete { return piece.isEmpty ? nil : piece }
      if !piece.isEmpty {
        askForMore(afterUsing: piece.count)
        return piece
      }
      if !snapshot.hasAsked { askForMore(afterUsing: 0) }
      guard !snapshot.isAborted else {
        throw .invalid("The client left before the body ended.", code: "incomplete_body")
      }
      await waitForNews()
    }
  }

  /// The whole body.
  package func collect(limit: Int) async throws(Problem) -> Bytes {
    var bytes = try await next(limit: limit) ?? []
    while let piece = try await next(limit: limit) {
      bytes += piece
      if bytes.count > Self.ownRoom, !isTrusted.load(ordering: .relaxed) { try borrowSharedRoom(piece.count) }
    }
    return bytes
  }

  /// Returns the state as it was before the bytes were taken.
  private func takeWaitingBytes() -> State {
    state.withLock { state in
      let snapshot = state
      state.waiting = []
      state.hasAsked = true
      return snapshot
    }
  }

  private func askForMore(afterUsing count: Int) {
    exchange.execute { $0.used(count) }
  }

  private func waitForNews() async {
    await withCheckedContinuation { reader in
      let hasNews = state.withLock { state in
        if !state.hasNews { state.reader = reader }
        return state.hasNews
      }
      if hasNews { reader.resume() }
    }
  }

  private func borrowSharedRoom(_ count: Int) throws(Problem) {
    borrowedBytes.add(count, ordering: .relaxed)
    let inUse = Self.sharedRoomInUse.add(count, ordering: .relaxed).newValue
    guard inUse <= Self.sharedRoom else {
      throw Problem(
        status: 429, code: "busy", "Too many large uploads are under way. Try again shortly.",
        retryAfter: Self.retrySeconds)
    }
  }
}
