/// A web server on loopback whose pages a test sets.
final class Website: Sendable {
  struct Visit: Sendable {
    let method: String
    let path: String
    let target: String
    let headers: Headers
    let body: Bytes
  }

  let pages = Shared<[String: @Sendable (Visit) -> Response]>([:])
  let visits = Shared<[Visit]>([])
  let url: String
  private let server: LoopBound<HTTPServer>

  init() async throws {
    let loop = try EventLoop(name: "website")
    server = try await loop.make { [pages, visits] in
      @Sendable func respond(to request: Request) async -> Response {
        let body = (try? await request.body.collect(limit: 1 << 20)) ?? []
        let visit = Visit(
          method: request.method, path: request.path, target: request.head.target, headers: request.headers, body: body)
        defer { visits.change { $0.append(visit) } }
        return pages.value[visit.path]?(visit) ?? Response(404)
      }
      return try HTTPServer(
        listeningOn: SocketAddress(.loopback, port: 0), tls: nil, limits: ServerLimits(), on: loop,
        handler: { loop.answer($0, with: respond) })
    }
    url = "http://\(try await server.run { $0.address })"
  }

  deinit {
    Task { [server] in
      await server.wait { $0.stop(grace: 0, then: $1) }
      await server.loop.stop()
    }
  }

  /// Serves a text with an `ETag`.
  func serve(_ path: String, _ text: String) {
    let tag = "\"\(sha256(text.bytes).hex)\""
    pages.change { pages in
      pages[path] = { visit in
        guard visit.headers["if-none-match"] != tag else { return Response(304) }
        return Response(headers: ["etag": tag], body: text.bytes)
      }
    }
  }

  func visits(to path: String) -> [Visit] { visits.value.filter { $0.path == path } }
}
