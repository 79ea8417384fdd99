import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// The open streams of server-sent events. One look at the store serves them all, and finds what other nodes have sent.
final class AlertStreams: Sendable {
  private struct Listener {
    let language: String?
    let pieces: AsyncStream<Bytes>.Continuation
    /// Whether it is still owed the alerts that are live.
    var isNew = true
  }

  private struct State {
    var listeners: [Int: Listener] = [:]
    var lastNumber = 0
    var isClosed = false
  }

  private static let lookInterval = Duration.milliseconds(200)
  /// Seconds of quiet after which a comment shows proxies and readers that the stream is alive.
  private static let keepAliveInterval = 15.0
  /// Seconds without the store after which the streams end, so that no reader takes their silence for calm.
  private static let patience = 10.0
  private static let listenerLimit = 10_000
  /// A reader that falls so many pieces behind is dropped, and starts afresh when it comes back.
  private static let longestBacklog = 100
  /// Streams are written to in groups with a pause between, in which a publisher's request gets its turn.
  private static let streamsInGroup = 40
  private static let pauseBetweenGroups = Duration.milliseconds(5)

  private let state = Mutex(State())

  var route: Route { Route("GET", "/v1/stream", .anyone, handler: open) }

  // MARK: One reader

  private func open(_ request: RequestContext) throws -> Response {
    let language = try request.language(in: request.query("language"))
    guard state.withLock({ $0.listeners.count < Self.listenerLimit && !$0.isClosed }) else {
      throw Problem(status: 503, code: "busy", "No more streams can be opened. Read /v1/feed.", retryAfter: 30)
    }
    // nginx would otherwise hold the events back until its buffer is full.
    let headers: Headers = ["content-type": "text/event-stream; charset=utf-8", "x-accel-buffering": "no"]
    let wantsBody = request.http.method != "HEAD"
    let response = Response(headers: headers) { [self] write in
      if wantsBody { try await relay(in: language, to: write) }
    }
    return response.forAnyOrigin
  }

  private func relay(in language: String?, to write: Response.Writer) async throws {
    let (pieces, continuation) = AsyncStream<Bytes>.makeStream(bufferingPolicy: .bufferingOldest(Self.longestBacklog))
    let number = state.withLock { state in
      state.lastNumber += 1
      state.listeners[state.lastNumber] = Listener(language: language, pieces: continuation)
      if state.isClosed { continuation.finish() }
      return state.lastNumber
    }
    defer { state.withLock { $0.listeners[number] = nil } }
    // A crowd that has lost the server must not come back all at once.
    try await write("retry: \(Int.random(in: 1000...5000))\n\n".bytes)
    for await piece in pieces {
      try await write(piece)
    }
  }

  // MARK: All readers

  /// It runs until it is cancelled, and then ends every stream.
  func run(in server: ServerContext) async {
    var look: PublicNews.Look?
    var lastSuccess = server.clock.uptime
    var lastKeepAlive = lastSuccess
    while (try? await Task.sleep(for: Self.lookInterval)) != nil {
      let listeners = state.withLock { $0.listeners }
      let uptime = server.clock.uptime
      guard !listeners.isEmpty else {
        look = nil
        lastSuccess = uptime
        continue
      }
      do {
        let hasNewcomers = listeners.values.contains(where: \.isNew)
        let news = try await server.database.read(.urgent) { [look] in
          try PublicNews(since: look, withLive: hasNewcomers, in: $0)
        }
        let needsKeepAlive = uptime - lastKeepAlive >= Self.keepAliveInterval
        try await tell(listeners, of: news, withKeepAlive: needsKeepAlive, ids: server.database.installation.ids)
        look = news.look
        lastSuccess = uptime
        if needsKeepAlive { lastKeepAlive = uptime }
      } catch {
        if uptime - lastSuccess > Self.patience { end(listeners.values) }
      }
    }
    state.withLock { $0.isClosed = true }
    end(state.withLock { $0.listeners.values })
  }

  private func tell(_ listeners: [Int: Listener], of news: PublicNews, withKeepAlive: Bool, ids: PublicIDs) async throws
  {
    struct Kind: Hashable {
      let language: String?
      let isNew: Bool
    }
    var pieces: [Kind: Bytes] = [:]
    var written = 0
    for (number, listener) in listeners {
      let kind = Kind(language: listener.language, isNew: listener.isNew)
      if pieces[kind] == nil {
        let notices = (kind.isNew ? news.live : news.changes).map { Notice($0, in: kind.language, at: news.look.time) }
        let events = try notices.flatMap { try "data: ".bytes + JSONCoding.answer($0, ids: ids) + "\n\n".bytes }
        pieces[kind] = events + (withKeepAlive ? ": alive\n\n".bytes : [])
      }
      if listener.isNew { state.withLock { $0.listeners[number]?.isNew = false } }
      if let piece = pieces[kind], !piece.isEmpty {
        if case .dropped = listener.pieces.yield(piece) { end([listener]) }
        written += 1
        if written.isMultiple(of: Self.streamsInGroup) { try await Task.sleep(for: Self.pauseBetweenGroups) }
      }
      if news.hasHiddenAlert, !listener.isNew { end([listener]) }
    }
  }

  private func end(_ listeners: some Sequence<Listener>) {
    for listener in listeners {
      listener.pieces.finish()
    }
  }
}
