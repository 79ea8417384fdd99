import TocsinSupport

/// A request's body, handed from the loop to one handler. It cannot be read without naming a limit.
package final class RequestBody: Sendable {
  private struct State {
    var waiting = Bytes()
    var total = 0
    var isComplete = false, isAborted = false, hasAsked = false
    var reader: CheckedContinuation<Void, Never>?
  }

  /// Bytes that any body may hold, and that all larger ones of untrusted clients may hold together.
  private static let ownRoom = 64 << 10, sharedRoom = 128 << 20
  private static let sharedUse = Atomic(0)

  private let borrowed = Atomic(0), isTrusted = Atomic(false)
  private let state = Mutex(State())
  private let exchange: LoopBound<Exchange>
  private let declaredLength: Int?

  init(_ exchange: LoopBound<Exchange>, declaredLength: Int?) {
    (self.exchange, self.declaredLength) = (exchange, declaredLength)
  }

  deinit { Self.sharedUse.subtract(borrowed.load(ordering: .relaxed), ordering: .relaxed) }

  /// Lets it be collected whatever other clients are sending.
  package func trust() { isTrusted.store(true, ordering: .relaxed) }

  func append(_ bytes: Bytes, isLast: Bool) {
    update {
      if $0.waiting.isEmpty { $0.waiting = bytes } else { $0.waiting += bytes }
      $0.total += bytes.count
      $0.isComplete = isLast
    }
  }

  func abort() { update { $0.isAborted = !$0.isComplete } }

  private func update(_ change: (inout State) -> Void) {
    state.withLock { state in
      change(&state)
      return Swift.exchange(&state.reader, with: nil)
    }?.resume()
  }

  /// The next piece, or nil at the end. `limit` is for the whole body.
  package func next(limit: Int) async throws(Problem) -> Bytes? {
    while true {
      let seen = state.withLock { state in
        defer { (state.waiting, state.hasAsked) = ([], true) }
        return state
      }
      guard max(seen.total, declaredLength ?? 0) <= limit else {
        throw .tooLarge("The body may have at most \(limit.grouped) bytes.")
      }
      if seen.isComplete { return seen.waiting.isEmpty ? nil : seen.waiting }
      if !seen.waiting.isEmpty || !seen.hasAsked { exchange.execute { [count = seen.waiting.count] in $0.used(count) } }
      if !seen.waiting.isEmpty { return seen.waiting }
      guard !seen.isAborted else { throw .invalid("The client left before the body ended.", code: "incomplete_body") }
      await withCheckedContinuation { reader in
        let isReady = state.withLock { state in
          let isReady = !state.waiting.isEmpty || state.isComplete || state.isAborted
          if !isReady { state.reader = reader }
          return isReady
        }
        if isReady { reader.resume() }
      }
    }
  }

  package func collect(limit: Int) async throws(Problem) -> Bytes {
    var bytes = try await next(limit: limit) ?? []
    while let piece = try await next(limit: limit) {
      bytes += piece
      guard bytes.count > Self.ownRoom, !isTrusted.load(ordering: .relaxed) else { continue }
      borrowed.add(piece.count, ordering: .relaxed)
      guard Self.sharedUse.add(piece.count, ordering: .relaxed).newValue <= Self.sharedRoom else {
        throw Problem(
          status: 429, code: "busy", "Too many large uploads are under way. Try again shortly.", retryAfter: 10)
      }
    }
    return bytes
  }
}
