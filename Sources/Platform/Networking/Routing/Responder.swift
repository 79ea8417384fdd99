import TocsinSupport

extension EventLoop {
  /// Adapts an `async` function to a server on this loop. The function runs off the loop.
  package func responder(_ respond: @escaping @Sendable (Request) async -> Response) -> (Exchange) -> Void {
    { [self] exchange in
      let bound = LoopBound(exchange, on: self)
      let body = RequestBody(bound, declaredLength: exchange.head.headers["content-length"].flatMap { Int($0) })
      exchange.onBody = body.append
      exchange.onAbort = body.abort
      let request = Request(head: exchange.head, peer: exchange.peer, body: body)
      // By then a small body has arrived too, and the handler never has to wait for it.
      later { Task.detached { await send(respond(request), on: bound) } }
    }
  }
}

private func send(_ response: Response, on exchange: LoopBound<Exchange>) async {
  guard let stream = response.stream else {
    exchange.execute { $0.respond(response.status, headers: response.headers, body: response.body) }
    return
  }
  exchange.execute { $0.begin(response.status, headers: response.headers) }
  do {
    try await stream { bytes in
      let isListening = await withCheckedContinuation { done in
        if !exchange.execute({ $0.write(bytes, isLast: false) { done.resume(returning: $0) } }) {
          done.resume(returning: false)
        }
      }
      guard isListening else { throw CancellationError() }
    }
    exchange.execute { $0.write([], isLast: true) }
  } catch {
    exchange.execute { $0.abort() }
  }
}
