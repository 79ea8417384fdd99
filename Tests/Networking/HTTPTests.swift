@testable import TocsinNetworking

@Suite struct HTTPTests {
  private func parse(_ bytes: Bytes, by size: Int) -> String {
    var parser = HTTP1Parser(headerLimit: 200)
    var story = ""
    for piece in bytes.chunks(of: size) {
      parser.feed(piece)
      do {
        while let event = try parser.next() {
          switch event {
          case .head(let head, _, _): story += "\(head.method) \(head.target) "
          case .body(let bytes): story += bytes.map { $0 < 128 ? $0 : 63 }.text
          case .end: story += ";"
          }
        }
      } catch { return story + "\(error.status)" }
    }
    return story
  }

  private static let requests = [
    ("GET /a HTTP/1.1\nHost: h\n\nGET http://h/b HTTP/1.0\n\n", "GET /a ;GET /b ;"),
    ("POST / HTTP/1.1\nHost: h\nContent-Length: 3\n\nabc", "POST / abc;"),
    ("POST / HTTP/1.1\nHost: h\nTransfer-Encoding: Chunked\n\n2;x=1\nab\n1\nc\n0\nT: 1\n\n", "POST / abc;"),
    ("POST / HTTP/1.1\nHost: h\nContent-Length: 3\nTransfer-Encoding: chunked\n\n", "400"),
    ("POST / HTTP/1.1\nHost: h\nContent-Length: +3\n\n", "400"), ("GET / HTTP/1.1\nHost : h\n\n", "400"),
    ("GET / HTTP/1.1\nHost: h\n folded\n\n", "400"), ("GET / HTTP/1.1\n\n", "400"), ("GET / HTTP/3\n\n", "505"),
    ("POST / HTTP/1.1\nHost: h\nTransfer-Encoding: chunked\n\nffffffffffffffffff\n", "POST / 400"),
    ("GET / HTTP/1.1\nHost: \(String(repeating: "h", count: 200))\n\n", "431"),
  ].map { ($0.replacing("\n", with: "\r\n").bytes, $1) }

  @Test func `a request reads the same whole and byte by byte, and ambiguous framing is refused`() {
    for (bytes, story) in Self.requests {
      #expect(parse(bytes, by: 1000) == story)
      #expect(parse(bytes, by: 1) == story)
    }
  }

  @Test func `damaged requests read the same in any pieces`() {
    var random = SeededRandom(seed: 7)
    for round in 0..<4000 {
      var bytes = Self.requests[round % 3].0
      for _ in 0...round % 3 {
        bytes[.random(in: bytes.indices, using: &random)] = "\r\n :0f\t\0;é".bytes.randomElement(using: &random) ?? 0
      }
      #expect(parse(bytes, by: 1000) == parse(bytes, by: .random(in: 1...9, using: &random)), "\(bytes.text.json)")
    }
  }

  @Test func `one connection serves a chunked request after 100 Continue, and then another`() async throws {
    try await withSite { site in
      let wire = try Wire(to: #require(site.gateway).address)
      wire.send(
        "POST /v1/devices HTTP/1.1\r\nHost: h\r\nTransfer-Encoding: chunked\r\nExpect: 100-continue\r\n\r\n".bytes)
      let interim = try await wire.read(through: "\r\n\r\n")
      #expect(interim == "HTTP/1.1 100 Continue\r\n\r\n")
      wire.send("c\r\n{\"platform\":\r\na\r\n\"tracker\"}\r\n0\r\n\r\n".bytes)
      let created = try await wire.read(through: "}")
      #expect(created.hasPrefix("HTTP/1.1 201"))
      wire.send("GET /healthz HTTP/1.1\r\nHost: h\r\nConnection: close\r\n\r\n".bytes)
      let health = try await wire.read()
      #expect(health.hasSuffix(#"{"status":"ok"}"#))
    }
  }

  @Test func `slow and idle clients are dropped`() async throws {
    try await withSite(.sqlite, "{limits: {idle_seconds: 3}}") { site in
      let address = try #require(site.gateway).address
      let slow = try Wire(to: address)
      let idle = try Wire(to: address)
      for wire in [slow, idle] {
        wire.send("GET /healthz HTTP/1.1\r\nHost: h\r\n\r\n\(wire === slow ? "GET /healthz HT" : "")".bytes)
        _ = try await wire.read(through: "}")
      }
      let toSlow = try await slow.read()
      #expect(toSlow.hasPrefix("HTTP/1.1 408"))
      let toIdle = try await idle.read()
      #expect(toIdle.isEmpty)
    }
  }

  @Test(arguments: [
    "GET /healthz HTTP/1.1\r\nHost: h\r\n\r\n", "POST /v1/devices HTTP/1.1\r\nHost: h\r\nContent-Length: 99\r\n\r\n{",
    "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\u{4}\0\0\0\0\0",
  ]) func `clients that hold every connection cannot keep an emergency out`(opening: String) async throws {
    try await withSite(.sqlite, "{limits: {connections: 8, idle_seconds: 3600}}") { site in
      let phone = try await site.register(1)
      let crowd = try (0..<40).map { _ in try Wire(to: #require(site.gateway).address) }
      for wire in crowd { wire.send(opening.bytes) }
      try await site.send(5)
      #expect(site.heard(by: phone) == ["Leave now."])
      withExtendedLifetime(crowd) {}
    }
  }

  @Test func `strangers' unfinished uploads share a bounded room, which a publisher does not need`() async throws {
    try await withSite(.sqlite, "{limits: {body_bytes: 60000000}}", started: false) { site in
      let program = try await site.spawn()
      let address = try #require(SocketAddress(String(site.url.dropFirst(7))))
      var crowd = try (0..<16).map { _ in try Wire(to: address) }
      for wire in crowd {
        wire.send(
          "POST /v1/devices HTTP/1.1\r\nHost: h\r\nContent-Length: 60000000\r\n\r\n".bytes
            + Bytes(repeating: 32, count: 8 << 20))
      }
      let padding = Bytes(repeating: 32, count: 20 << 20)
      let device = #"{"platform": "tracker"}"#.bytes
      try await until { try await site.call("POST /v1/devices", raw: padding + device, as: nil).status == 429 }
      try await site.ok("POST /v1/alerts", raw: padding + site.draft(5))
      crowd.removeAll()
      try await until { try await site.call("POST /v1/devices", raw: padding + device, as: nil).status == 201 }
      #expect(program.isRunning)
    }
  }

  @Test(arguments: ["1.1", "2"]) func `TLS carries either version, with large bodies both ways`(version: String)
    async throws
  {
    try await withSite(.sqlite, "{tls: {cert_file: server.pem}}", started: false) { site in
      let identity = site.credentials.server
      try site.scratch.write("server.pem", identity.certificate.pem() + identity.key.privatePEM())
      try await site.start()
      let file = try site.scratch.write(
        "devices.csv", ("token\n" + (0..<6000).map(token).joined(separator: "\n")).bytes)
      func curl(_ words: String...) async throws -> String {
        let options = [
          "-sS", "--http\(version)", "--cacert", site.credentials.caFile, "-w", " %{http_version} %{http_code}",
        ]
        let program = try Program(["curl", "--oauth2-bearer", Site.admin] + options + words)
        try await program.wait()
        return program.output
      }
      let imported = try await curl("--data-binary", "@\(file)", site.url + "/v1/devices/import")
      #expect(imported.hasSuffix(" \(version) 200"))
      let exportedLines = try await curl(site.url + "/v1/devices/export").split(separator: "\r\n").count
      #expect(exportedLines == 6002)
      let longHeader = try await curl("-H", "a: \(String(repeating: "b", count: 17_000))", site.url + "/healthz")
      #expect(longHeader.hasSuffix("431"))
    }
  }
}
