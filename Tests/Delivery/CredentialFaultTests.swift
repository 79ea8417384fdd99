@Suite struct CredentialFaultTests {
  @Test func `over five hours no provider token is renewed too soon or too late`() async throws {
    try await withSite { site in
      try await site.load(0..<4)
      for step in 0..<30 {
        // A connection that opens just before the others renew.
        if step == 4 { await site.mock.forEachConnection { $0.close() } }
        try await site.send(expecting: "accepted 4")
        site.clock.jump(by: 600)
      }
      #expect(site.pushes.allSatisfy { $0.reaction == .accept })
      #expect(Set(site.pushes.map { $0.headers["authorization"] }).count >= 6)
    }
  }

  @Test(arguments: ["TooManyProviderTokenUpdates", "ExpiredProviderToken", "IdleTimeout"])
  func `a connection that refuses every token is replaced once`(reason: String) async throws {
    try await withSite(.sqlite, "{apps: {campus: {apns: {connections: 1}}}}") { site in
      try await site.load(0..<1000)
      try await site.send()
      await site.mock.change { $0.script = { $0.connection == 1 ? .refuse(reason) : nil } }
      try await site.send(expecting: "accepted 1000")
      #expect(site.mock.state.connections == 2)
      #expect(Set(site.pushes.map { $0.headers["authorization"] }).count == 2)
    }
  }

  @Test func `when fresh tokens count as expired the status names the clock, and no device suffers`() async throws {
    try await withSite { site in
      await site.mock.change { $0.behaviour.answer = "ExpiredProviderToken" }
      let phone = try await site.register(1)
      let id = try await site.publish()
      try await until { try await site.channel().at("error").text.contains("clock") }
      let state = try await site.state(of: phone)
      #expect(state == "active")
      await site.mock.change { $0.behaviour.answer = nil }
      try await site.finish(id, hurrying: true, expecting: "accepted 1")
      #expect(site.pushes.count < 10)
    }
  }

  @Test func `two teams never share a connection, and a new key opens new ones`() async throws {
    try await withSite(started: false) { site in
      var signers = [site.credentials.signer]
      for name in ["OLD", "NEW"] {
        let key = try Key.generateP256()
        try site.scratch.write(name, key.privatePEM())
        signers.append(AppleRules.Signer(teamID: "TOWN", keyID: name, key: key))
      }
      let mock = try await site.addMock(signers: signers)
      let shared = site.credentials.settings(for: mock.address)
      try site.set("{apps: {campus: {apns: \(shared)}, town: {apns: \(shared)}}}")
      try site.set("{apps: {town: {apns: {team_id: TOWN, key_id: OLD, key_file: OLD, topic: org.example.town}}}}")
      try await site.start()
      try await site.load(0..<200, query: "app=campus")
      try await site.load(200..<400, query: "app=town")
      try await site.send(expecting: "accepted 400")
      try await until { mock.state.connections >= 4 }
      try site.set("{apps: {town: {apns: {key_id: NEW, key_file: NEW}}}}")
      try await site.reload()
      try await site.send(3, "audience: {apps: [town]}", expecting: "accepted 200")
      let pushes = mock.state.pushes
      #expect(pushes.count == 600)
      #expect(pushes.suffix(200).allSatisfy { $0.connection > 4 })
      #expect(pushes.allSatisfy { ($0.headers["apns-topic"] == "org.example.town") == ($0.token >= token(200)) })
    }
  }

  @Test func `an untrusted provider gets nothing until its authority is added`() async throws {
    try await withSite(.sqlite, "{apps: {campus: {apns: {ca_file: null}}}}") { site in
      try await site.register(1)
      let id = try await site.publish()
      try await until { try await site.channel().at("error").text.contains("certificate is not trusted") }
      let pending = try await site.alert(id)["counts.pending"]
      #expect(pending == 1)
      #expect(site.pushes.isEmpty)
      let serverState = try await site.ok("GET /v1/status")["state"]
      #expect(serverState == "degraded")
      try site.set("{apps: {campus: {apns: {ca_file: ca.pem}}}}")
      try await site.reload()
      try await site.finish(id, expecting: "accepted 1")
    }
  }

  @Test func `a certificate for another host is not trusted`() async throws {
    try await withSite(started: false) { site in
      let other = try Identity.generate(name: "other", hosts: ["other.example"], issuer: site.credentials.authority)
      let mock = try await site.addMock(tls: .server(other))
      try site.set("{apps: {campus: {apns: {url: 'https://\(mock.address)'}}}}")
      try await site.start()
      try await until { try await site.channel().at("error").text.contains("mismatch") }
    }
  }

  @Test func `a refused credential parks only its own app`() async throws {
    try await withSite(started: false) { site in
      try site.set("{apps: {town: {apns: \(site.credentials.settings(for: site.mock.address))}}}")
      try site.set("{apps: {town: {apns: {key_id: REVOKED001}}}}")
      try await site.start()
      let phone = try await site.register(1, "app: town")
      try await site.load(10..<510, query: "app=campus")
      let id = try await site.publish()
      try await until { try await site.alert(id)["counts.accepted"] == 500 }
      try await until { try await site.channel("town").at("error").text.contains("InvalidProviderToken") }
      let pending = try await site.alert(id)["counts.pending"]
      #expect(pending == 1)
      let phoneState = try await site.state(of: phone)
      #expect(phoneState == "active")
      let otherChannelState = try await site.channel().at("state")
      #expect(otherChannelState == "ok")
    }
  }

  @Test(arguments: [["-legacy"], [], nil], ["", "secret"])
  func `a client certificate works as PEM and as .p12, old or new`(options: [String]?, password: String) async throws {
    try await withSite(started: false) { site in
      let identity = try Identity.generate(name: "org.example.app", issuer: site.credentials.authority)
      var file = try site.scratch.write("push.pem", identity.certificate.pem() + identity.key.privatePEM())
      if let options {
        let export = [
          "openssl", "pkcs12", "-export", "-in", file, "-out", file + ".p12", "-passout", "pass:\(password)",
        ]
        let status = try await Program(export + options).wait()
        try #require(status == 0)
        file += ".p12"
        #expect(complaint { try Identity(certificateFile: file, password: "other") }.contains("is wrong"))
      }
      try site.set("{apps: {campus: {apns: {key_file: null, cert_file: '\(file)', cert_password: '\(password)'}}}}")
      try await site.start()
      try await site.register(1)
      try await site.send(expecting: "accepted 1")
      #expect(site.pushes[0].headers["authorization"] == nil)
    }
  }

  @Test func `a wrong key file is refused with what was found, and a mangled right one loads`() async throws {
    try await withSite(started: false) { site in
      let good = try site.credentials.key.privatePEM().text
      let rsa = try await Program.run("openssl", "genrsa", "2048").output
      let certificate = try site.credentials.server.certificate.pem().text
      func refusal(of contents: String) throws -> String {
        try site.scratch.write("AuthKey.p8", contents.bytes)
        return complaint { try Secrets(site.configuration) }
      }

      let wrongFiles = ["a certificate": certificate, "RSA": rsa, "empty": "", "cut short": String(good.prefix(100))]
      for (words, contents) in wrongFiles {
        #expect(try refusal(of: contents).contains(words))
      }
      let mangledFiles = [good.replacing("\n", with: "\r\n"), good.replacing("\n", with: "\\n"), "\u{FEFF}" + good]
      for contents in mangledFiles {
        #expect(try refusal(of: contents) == "nothing was thrown")
      }
    }
  }

  @Test(.heavy) func `every signature has 64 bytes and verifies, even with a short integer`() throws {
    let key = try Key.generateP256()
    let signatures = try (0..<5000).map { try key.signES256([UInt8($0 % 256)]) }
    #expect(signatures.enumerated().allSatisfy { $1.count == 64 })
    #expect(signatures.enumerated().allSatisfy { key.verifyES256($1, of: [UInt8($0 % 256)]) })
    #expect(signatures.contains { $0[0] == 0 || $0[32] == 0 })
    #expect(!key.verifyES256(signatures[0], of: [1]))
  }
}
