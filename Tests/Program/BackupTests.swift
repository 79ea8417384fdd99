import TocsinKit

@Suite struct BackupTests {
  private func tocsin(_ words: String..., at site: Site) async throws -> Program {
    let program = try Program([Program.tocsin] + words + ["--config", site.configurationFile])
    try await program.wait()
    return program
  }

  @Test(arguments: dialects, dialects) func `a backup made while serving is restored elsewhere, and sends`(
    from: Dialect, to: Dialect
  ) async throws {
    try await withSite(from) { old in
      let phone = try await old.register(1)
      let file = old.scratch.path + "/backup"
      try await old.load(2..<1200)
      let gone = try await old.register(5000)
      try await old.ok("DELETE /v1/devices/\(gone.id)")
      let scheduled = try await old.publish(3, "send_at: '\(old.clock.now + 600)'")
      let making = try await tocsin("backup", file, at: old)
      #expect(making.output.contains("1,199 devices"), "\(making.errors)")
      let secondBackup = try await tocsin("backup", file, at: old).errors
      #expect(secondBackup.contains("exists already"))
      let restoreWhileServing = try await tocsin("restore", file, "--replace", at: old).status
      #expect(restoreWhileServing == 1)
      try await withSite(to, started: false) { new in
        let restoreErrors = try await tocsin("restore", file, at: new).errors
        #expect(restoreErrors == "")
        try await new.start()
        try await new.pass(601)
        #expect(try await new.alert(scheduled)["held_because"] == "restored" && new.pushes.isEmpty)
        try await new.ok("POST /v1/alerts/\(scheduled)/approve")
        try await new.finish(scheduled, expecting: "accepted 1199")
        let listed = try await new.list(of: phone).items.count
        #expect(listed == 1)
        let newID = try await new.register(5001).id
        #expect(newID != gone.id)
      }
    }
  }

  @Test func `a restore keeps what it replaces, and a damaged or foreign file replaces nothing`() async throws {
    try await withSite { site in
      let file = site.scratch.path + "/backup"
      _ = try await tocsin("backup", file, at: site)
      try await site.register(1)
      try await site.stop()
      let whole = try File.contents(of: file, limit: 1 << 24)
      for bytes in [Bytes(whole.prefix(whole.count / 2)), Bytes(whole.dropLast()), "token\n".bytes, []] {
        let refusal = try await tocsin("restore", site.scratch.write("bad", bytes), "--replace", at: site)
        #expect(refusal.status == 1)
        #expect(refusal.errors.contains(bytes.isEmpty ? "/bad holds no data" : "/bad is cut off"))
      }
      let withoutReplace = try await tocsin("restore", file, at: site).errors
      #expect(withoutReplace.contains("--replace"))
      #expect(try site.count("SELECT COUNT(*) FROM devices") == 1)
      let former = try #require(
        await tocsin("restore", file, "--replace", at: site).output.firstMatch(of: /now (\S+)\.\n/)
      ).1
      #expect(try site.count("SELECT COUNT(*) FROM devices") == 0)
      #expect(
        try Session(.sqlite(path: String(former))).transaction { try $0.count("SELECT COUNT(*) FROM devices") } == 1)
    }
  }

  @Test func `a certificate near its end is told in the log, the status and the metrics`() async throws {
    try await withSite(.sqlite, "{tls: {cert_file: server.pem}}", started: false) { site in
      let identity = site.credentials.server
      try site.scratch.write("server.pem", identity.certificate.pem() + identity.key.privatePEM())
      try await site.start()
      let earlyWarnings = try await site.warningCodes()
      #expect(!earlyWarnings.contains("certificate_expiring"))
      site.clock.jump(by: identity.certificate.expiry.seconds(since: site.clock.now) - 20 * 86400)
      try await until { site.log.value.contains { $0.contains("The certificate of the server expires") } }
      let warning = try await site.ok("GET /v1/status")["warnings.0.text"].text
      #expect(warning.contains("Renew it"))
      let metrics = try await site.ok("GET /metrics").body.text
      #expect(metrics.contains("{owner=\"the server\"} \(identity.certificate.expiry.seconds)"))
    }
  }

  @Test func `another program can run the server`() async throws {
    try await withSite(started: false) { site in
      let server = try await TocsinServer(
        configurationFile: site.configurationFile, environment: ["TOCSIN_LOG_LEVEL": "error"])
      try await server.reload()
      let readiness = try await Fetch(server.url + "/readyz").send().status
      #expect(readiness == 200)
      await server.stop()
    }
  }
}
