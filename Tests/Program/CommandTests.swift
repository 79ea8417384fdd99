import Glibc

@Suite(.heavy) struct CommandTests {
  private let tocsin = Program.tocsin

  @Test func `help and version go to standard output, and mistakes to standard error`() async throws {
    let version = try await Program.run(tocsin, "--version").output
    #expect(version == "tocsin \(Release.version)\n")
    let help = try await Program.run(tocsin, "send", "--help").output
    #expect(help.contains("--priority"))
    let mistakes = [
      (["srve"], "`serve`"), (["send", "--evryone"], "--everyone"), (["serve", "--config", "no.yaml"], "no.yaml"),
      (["send", "--everyone", "--reach", "sms:soon"], "BY:SECONDS:UNLESS"),
      (["import", "people", "roster.csv"], "--source"),
      (["import", "devices.csv", "--dry-run"], "not for devices"),
    ]
    for (words, hint) in mistakes {
      let program = try Program([tocsin] + words)
      let status = try await program.wait()
      #expect(status != 0)
      #expect(program.output.isEmpty)
      #expect(program.errors.contains(hint))
    }
  }

  @Test func `the demo reaches its devices and prints a curl line that works`() async throws {
    let demo = try Program([tocsin, "demo", "--devices", "2000"])
    try await until { demo.output.contains("Ctrl-C") }
    #expect(demo.output.contains("2,000 targeted: 2,000 accepted"))
    #expect(demo.output.contains("Text to Student 12"))
    #expect(demo.output.contains("4 people: 3 reached, 1 unreachable, 3 acknowledged."))
    let lines = demo.output.split(separator: "\n").drop { !$0.contains("curl") }.prefix(2)
    let curlOutput = try await Program.run("sh", "-c", lines.joined(separator: "\n")).output
    #expect(curlOutput.contains("north gate"))
    try await until { demo.output.contains("got {\"body\":\"Meet at the north gate.\"}") }
    demo.signal(SIGINT)
    let status = try await demo.wait()
    #expect(status == 0)
  }

  @Test func `init, the mock's own settings and check lead to a working configuration`() async throws {
    let folder = try Scratch()
    let firstInit = try await Program.run(tocsin, "init", in: folder.path).status
    #expect(firstInit == 0)
    let secondInit = try await Program.run(tocsin, "init", in: folder.path).errors
    #expect(secondInit.contains("exists already"))
    let check = try await Program.run(tocsin, "check", in: folder.path).status
    #expect(check == 0)
    let unready = try await Program.run(
      tocsin, "check", in: folder.path, environment: ["TOCSIN_APPS_MAIN_FCM_SERVICE_ACCOUNT_FILE": "vapid.pem"])
    #expect(unready.status == 1)
    #expect(unready.errors.contains("vapid.pem is not JSON"))

    let mock = try Program([tocsin, "mock-apns", "--listen", "127.0.0.1:0"], in: folder.path)
    try await until { mock.errors.contains("What it received") }
    let section = mock.errors.split(separator: "\n").filter { $0.hasPrefix("  ") }.joined(separator: "\n")
    try folder.write("tocsin.yaml", "admin_key_file: admin.key\napps:\n  main:\n\(section)".bytes)
    let ready = try await Program.run(tocsin, "check", in: folder.path)
    #expect(ready.status == 0, "\(ready.errors)")
    #expect(ready.output.contains("takes the credential"), "\(ready.errors)")
    try await until { mock.output.contains("A check of the credential") }
    let wrong = try await Program.run(
      tocsin, "check", in: folder.path, environment: ["TOCSIN_APPS_MAIN_APNS_KEY_ID": "X"])
    #expect(wrong.status == 1)
    #expect(wrong.errors.contains("key_id"))
  }

  @Test func `import names each bad line, export gives the rest back, and send reports the counts`() async throws {
    try await withSite { site in
      let server = ["TOCSIN_URL": site.url, "TOCSIN_KEY": Site.admin]
      let file = try site.scratch.write("devices.csv", "Token;Topics\n\(token(1));staff\n(null);\n\(token(2));".bytes)
      let loading = try await Program.run(tocsin, "import", file, environment: server)
      #expect(loading.status == 1)
      #expect(loading.errors.contains("devices.csv:3:"))
      #expect(loading.output.contains("Imported 2"))
      let exported = try await Program.run(tocsin, "export", environment: server).output
      #expect(exported.contains("\(token(1)),campus,apns"))
      let counting = try await Program.run(tocsin, "send", "--everyone", "--dry-run", "Hello", environment: server)
      #expect(counting.output.contains("2 devices"))
      #expect(site.pushes.isEmpty)
      let sending = try await Program.run(tocsin, "send", "--topic", "staff", "Hello", environment: server)
      #expect(sending.status == 0)
      #expect(sending.output.contains("1 targeted: 1 accepted"))
      let missing = try await Program.run(tocsin, "send", "--topic", "nobody", "Hello", environment: server)
      #expect(missing.status == 1)
      #expect(missing.errors.contains("No device matches"))
    }
  }

  @Test func `the mock's own settings lead to Twilio and a mail server that can be read and steered`() async throws {
    let folder = try Scratch()
    let ports = ["--listen", "127.0.0.1:0", "--twilio-port", "0", "--smtp-port", "0"]
    let mock = try Program([tocsin, "mock-apns"] + ports, in: folder.path)
    try await until { mock.errors.contains("/mock/pushes") }
    let routes = try #require(mock.errors.firstMatch(of: /(https:\S+\/mock)\/pushes/)).1
    func curl(_ route: String, _ words: String...) async throws -> JSON {
      let options = ["--silent", "--cacert", "mock-apns/ca.pem", "\(routes)/\(route)"]
      let program = try Program(["curl"] + options + words, in: folder.path)
      try await program.wait()
      return try JSON(parsing: program.output)
    }
    let sections = mock.errors.split(separator: "\n").filter { $0.contains(#/^(sms|voice|smtp): /#) }

    try await withSite(.sqlite, "{\(sections.joined(separator: ", "))}") { site in
      let roster = "id,name,email,phone\ns11,Student 11,s11@example.org,+12025550111"
      try await site.ok("POST /v1/people/import?source=registry", raw: roster.bytes)
      try await site.publish(5, "reach: [{by: email}, {by: voice}]")
      try await until { mock.output.contains(#""platform":"email""#) && mock.output.contains(#""platform":"voice""#) }
      #expect(try await curl("smtp/letters").at("items.*.to") == [["s11@example.org"]])
      #expect(try await curl("twilio/calls").at("accepted") == 1)
      let ending = try await curl("twilio/call-endings", "--json", #"{"to": "+12025550111", "callee": "presses_1"}"#)
      #expect(ending.at("callbacks.0.form.Digits") == "1")
      let mistake = try await curl("twilio/behaviour", "-X", "PUT", "--json", #"{"answer": 1}"#)
      #expect(mistake.at("detail").text.contains("21610"))
    }
  }

  // MARK: Rosters

  private func importPeople(_ rows: [String], _ options: String..., into site: Site) async throws -> Program {
    let file = try site.scratch.write("roster.csv", (["id,name,phone"] + rows).joined(separator: "\n").bytes)
    let server = ["TOCSIN_URL": site.url, "TOCSIN_KEY": Site.admin]
    let program = try Program(
      [tocsin, "import", "people", file, "--source", "registry"] + options, environment: server)
    try await program.wait()
    return program
  }

  private func students(_ numbers: Range<Int>) -> [String] { numbers.map { "s\($0),Student \($0),+120255501\($0)" } }

  @Test func `importing people shows a bad row with its cell, stores the rest and fails`() async throws {
    try await withSite { site in
      let loading = try await importPeople(students(10..<12) + ["s12,Student 12,ask her"], into: site)
      #expect(loading.status == 1)
      #expect(loading.errors.contains(/roster.csv:4: .*"ask her"/))
      #expect(loading.output.contains("People: 2 created"))
    }
  }

  @Test func `a dry run of importing people stores nobody`() async throws {
    try await withSite { site in
      let trying = try await importPeople(students(10..<12), "--dry-run", into: site)
      #expect(trying.status == 0)
      #expect(trying.output.contains("2 created"))
      #expect(try await site.call("GET /v1/external-people/s10").status == 404)
    }
  }

  @Test func `a sync that would remove most people needs force, and then names them`() async throws {
    try await withSite { site in
      _ = try await importPeople(students(10..<30), into: site)
      let refused = try await importPeople(students(10..<12), "--sync", into: site)
      #expect(refused.status == 1)
      #expect(refused.errors.contains("--force"))
      let forced = try await importPeople(students(10..<12), "--sync", "--force", into: site)
      #expect(forced.output.contains("2 unchanged, 18 removed"))
      #expect(forced.output.contains("Student 12"))
    }
  }
}
