import TocsinSupport

extension EventLoop {
  /// Adapts an `async` function to a server on this loop. The function runs off the loop.
  package func responder(_ respond: @escaping @Sendable (Request) async -> Response) -> (Exchange) -> Void {
    { [self] exchange in
      let boundExchange = LoopBound(exchange, on: self)
      let declaredLength = exchange.head.headers["content-length"].flatMap { Int($0) }
      let body = RequestBody(boundExchange, declaredLength: declaredLength)
      exchange.onBody = body.append
      exchange.onAbort = body.abort
      let request = Request(head: exchange.head, peer: exchange.peer, body: body)

      // By the time of a deferred job a small body has arrived too, so the handler never has to wait for it.
      later {
        Task.detached {
          let response = await respond(request)
          await boundExchange.send(response)
        }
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
