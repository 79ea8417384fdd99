import Glibc

@Suite struct StoreOutageTests {
  @Test func `an idle server whose disk takes no more is not ready, until it does`() async throws {
    try await withSite(started: false) { site in
      // With the signal ignored, a file that may not grow fails its writes as a full disk does.
      let program = try await site.spawn(through: ["sh", "-c", #"trap '' XFSZ; exec "$@""#, "sh"])
      func limitFiles(to size: String) async throws {
        let command = try await Program.run("prlimit", "--pid", "\(program.id)", "--fsize=\(size):")
        try #require(command.status == 0)
      }
      try await limitFiles(to: "1")
      try await until { try await site.call("GET /readyz").status == 503 }
      let warnings = try await site.warningCodes()
      #expect(warnings.contains("store_unavailable"))
      try await limitFiles(to: "unlimited")
      try await until { try await site.call("GET /readyz").status == 200 }
    }
  }

  /// A database that is read-only by default is a standby as far as libpq and every write can tell.
  @Test(.enabled(if: postgresURL != nil)) func `a node does not stay on a server that takes no writes`() async throws {
    let url = try #require(postgresURL)
    let database = try PostgresDatabase()
    let name = database.name
    func psql(_ command: String) async throws {
      let client = try await Program.run("psql", url, "--command", command)
      try #require(client.status == 0)
    }
    try await withSite(.sqlite, "{database: '\(database.url)'}") { site in
      try await psql("ALTER DATABASE \(name) SET default_transaction_read_only = on")
      try await psql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '\(name)'")
      try await until { try await site.call("POST /v1/alerts", raw: site.draft(5)).status == 503 }
      let readiness = try await site.call("GET /readyz").status
      #expect(readiness == 503)
      try await psql("ALTER DATABASE \(name) RESET default_transaction_read_only")
      try await until { try await site.call("POST /v1/alerts", raw: site.draft(5)).status == 202 }
    }
  }
}
