@Suite struct AppGuideTests {
  @Test func `the client in the guide for iOS registers, reports and acknowledges`() async throws {
    try await withSite { site in
      let client = try #require(text(ofFile: projectRoot + "/docs/ios.md").firstMatch(of: /(?s)```swift\n(.*?)```/)).1
      let steps = """
        let server = URL(string: CommandLine.arguments[1])!
        let alert = CommandLine.arguments[2]
        var tocsin = Tocsin(server: server)
        tocsin.device = try await tocsin.register(token: Data(repeating: 171, count: 32), isSandbox: false)
        try await tocsin.report(lat: \(campus.lat), lon: \(campus.lon), accuracy: 5, time: Date())
        try await tocsin.reportArrival(of: alert, revision: 1)
        try await tocsin.acknowledge(alert)
        """
      try site.scratch.write("main.swift", ("import FoundationNetworking\n" + client + steps).bytes)
      let compiler = try await Program.run(
        "swiftc", "-swift-version", "6", "main.swift", "-o", "app", in: site.scratch.path)
      try #require(compiler.status == 0, "\(compiler.errors)")
      let alert = try await site.publish(4, "audience: {area: \(campus.circle(100))}")
      let app = try await Program.run("./app", site.url, alert, in: site.scratch.path)
      #expect(app.status == 0, "\(app.errors)")
      try await site.finish(alert, expecting: "accepted 1")
      let acknowledged = try await site.alert(alert)["counts.acknowledged"]
      #expect(acknowledged == 1)
      #expect(try await site.alert(alert)["counts.received"] == 1)
    }
  }
}
