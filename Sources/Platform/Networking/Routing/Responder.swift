import TocsinSupport

/// Where a request waits that is not urgent.
package struct Queueing {
  fileprivate let executor: any TaskExecutor
  fileprivate let line: AnswerLine

  /// - Parameters:
  ///   - executor: It runs the handler.
  ///   - line: It takes the answer, unless that is streamed.
  package init(executor: any TaskExecutor, line: AnswerLine) {
    self.executor = executor
    self.line = line
  }
}

extension EventLoop {
  /// Answers a request of a server on this loop with an `async` function, which runs off the loop.
  package func answer(
    _ exchange: Exchange, queueing: Queueing? = nil, with respond: @escaping @Sendable (Request) async -> Response
  ) {
    let boundExchange = LoopBound(exchange, on: self)
    let declaredLength = exchange.head.headers["content-length"].flatMap { Int($0) }
    let body = RequestBody(boundExchange, declaredLength: declaredLength)
    exchange.onBody = body.append
    exchange.onAbort = body.abort
    let request = Request(head: exchange.head, peer: exchange.peer, body: body)
    let placeInLine = queueing.map { LoopBound((line: $0.line, exchange: exchange), on: self) }
    // By the time of a deferred job a small body has arrived too, so the handler never has to wait for it.
    later {
      Task.detached(executorPreference: queueing?.executor) {
        let response = await respond(request)
        guard let placeInLine, response.stream == nil else { return await boundExchange.send(response) }
        placeInLine.execute { $0.line.add(response, for: $0.exchange) }
      }
    }
  }
}

extension LoopBound<Exchange> {
  fileprivate func send(_ response: Response) async {
    guard let stream = response.stream else {
      execute { $0.respond(response.status, headers: response.headers, body: response.body) }
      return
    }
    execute { $0.begin(response.status, headers: response.headers) }
    do {
      try await stream { bytes in try await write(bytes) }
      execute { $0.write([], isLast: true) }
    } catch {
      execute { $0.abort() }
    }
  }

  /// Returns when the client is ready for more, and throws if the client is gone.
  private func write(_ bytes: Bytes) async throws {
    let isClientThere = await withCheckedContinuation { continuation in
      let isQueued = execute { exchange in
        exchange.write(bytes, isLast: false) { continuation.resume(returning: $0) }
      }
      if !isQueued { continuation.resume(returning: false) }
    }
    guard isClientThere else { throw CancellationError() }
  }
}
