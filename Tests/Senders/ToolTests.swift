/// The tools that publish as to ntfy, or as Alertmanager does.
@Suite struct ToolTests {
  private let hook = "POST /v1/inbound/alertmanager?topics=ops"

  private func group(
    _ status: String, _ hosts: [String], severity: String = "warning", since: Int = 1, truncated: Int = 0
  ) -> String {
    let members = hosts.map { host in
      let labels = "{alertname: DiskFull, instance: \(host), severity: \(severity)}"
      return "{status: \(status), labels: \(labels), startsAt: '\(since)', annotations: {summary: The disk is full.}}"
    }
    return
      "{groupKey: disks, status: \(status), truncatedAlerts: \(truncated), alerts: [\(members.joined(separator: ", "))]}"
  }

  @Test func `a new group whose firing members were all left out is still raised`() async throws {
    try await withSite { site in
      let phone = try await site.register(1, "topics: [ops]")
      try await site.ok(hook, "{groupKey: disks, status: firing, truncatedAlerts: 3, alerts: [{status: resolved}]}")
      try await site.settle()
      #expect(site.heard(by: phone) == ["+3"])
    }
  }

  @Test(arguments: dialects)
  func `a group is one alert, whose repeats are silent and whose resolution is the all-clear`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let phone = try await site.register(1, "topics: [ops]")
      let notices = [
        group("firing", ["a"]), group("firing", ["a"]), group("firing", ["a", "b"], severity: "critical"),
        group("firing", ["b"], severity: "critical"), group("firing", ["b"], severity: "critical"),
        group("resolved", ["b"], severity: "critical"), group("resolved", ["b"], severity: "critical"),
        group("firing", ["b"]),
      ]
      for notice in notices {
        try await site.ok(hook, notice)
        try await site.settle()
        // Four of these outlast the alert, unless a repeat renews it.
        site.clock.jump(by: 7 * 3600)
      }

      #expect(site.heard(by: phone, "tocsin.kind") == ["notice", "notice", "all_clear", "notice"])
      #expect(site.heard(by: phone, "tocsin.priority") == [3, 4, 4, 3])
      #expect(site.heard(by: phone).dropFirst().first == "a: The disk is full.\nb: The disk is full.")
      #expect(Set(site.heard(by: phone, "tocsin.id").map(\.text)).count == 2)
    }
  }

  @Test func `no all-clear goes out while a member may be firing, and a second outage is pushed`() async throws {
    try await withSite { site in
      let phone = try await site.register(1, "topics: [ops]")
      let steps: [(notice: String, pushed: [JSON])] = [
        (group("firing", ["a"], truncated: 1), ["notice"]),
        (group("firing", ["a"], truncated: 2), ["notice"]),
        (group("resolved", ["a"], truncated: 2), []),
        (group("firing", ["a"], since: 2), ["notice"]),
        (group("resolved", ["b"]), []),
        (group("resolved", ["a"], since: 2), ["all_clear"]),
      ]
      for step in steps {
        let earlier = site.heard(by: phone).count
        try await site.ok(hook, step.notice)
        try await site.settle()
        #expect(Array(site.heard(by: phone, "tocsin.kind").dropFirst(earlier)) == step.pushed, "\(step.notice)")
      }
    }
  }

  @Test func `the text of a large group starts with its gravest member`() async throws {
    try await withSite { site in
      let phone = try await site.register(1, "topics: [ops]")
      let warnings = (1...12).map { "{labels: {instance: h\($0), severity: warning}}" }.joined(separator: ", ")
      let critical = "{labels: {instance: z, severity: critical}, annotations: {summary: Down}}"
      try await site.ok(hook, "{groupKey: all, status: firing, alerts: [\(warnings), \(critical)]}")
      try await site.settle()

      let lines = site.heard(by: phone).first?.text.split(separator: "\n") ?? []
      #expect([lines.first, lines.last] == ["z: Down", "+3"])
    }
  }

  @Test func `one key cannot resolve another's group, and a severity is lowered to what the key may send`() async throws
  {
    try await withSite { site in
      let phone = try await site.register(1, "topics: [ops]")
      let key = try await site.key("roles: [publisher], max_priority: 3")
      try await site.ok(hook, group("firing", ["a"], severity: "critical"), as: key)
      let stranger = try await site.ok(hook, group("resolved", ["a"]))
      try await site.settle()

      #expect(stranger.status == 204)
      #expect(site.heard(by: phone, "tocsin.priority") == [3])
    }
  }

  @Test func `ntfy's JSON, headers and query all say the same`() async throws {
    try await withSite { site in
      let phone = try await site.register(1, "topics: [ops]")
      let headers: Headers = [
        "x-title": "=?UTF-8?B?RGlzY28gw5o=?=", "prio": "high", "priority": "u=3, i", "tags": "a, b",
      ]
      try await site.ok("POST /", "{topic: ops, title: Disco Ú, message: Full, priority: 4, tags: [a, b]}")
      try await site.call("PUT /ntfy/ops", raw: "Full\n".bytes, headers: headers)
      let words: JSON = ["topic": "ops", "title": "Disco Ú", "message": "Full"]
      try await site.call("POST /", raw: words.description.bytes, headers: ["x-priority": "high", "x-tags": "a,b"])
      try await site.ok("POST /ntfy/ops?t=Disco%20%C3%9A&m=Full&p=4&tags=a,b")
      try await site.settle()

      let alert: JSON = ["title": "Disco Ú", "body": "Full"]
      #expect(site.heard(by: phone, "aps.alert") == [alert, alert, alert, alert])
      #expect(site.heard(by: phone, "tocsin.priority") == [4, 4, 4, 4])
      #expect(site.heard(by: phone, "tags.1") == ["b", "b", "b", "b"])
    }
  }

  @Test func `ntfy's click is the alert's link if it is a web address`() async throws {
    try await withSite { site in
      let phone = try await site.register(1, "topics: [ops]")
      try await site.ok("POST /", "{topic: ops, click: 'https://example.org/disks'}")
      try await site.settle()
      #expect(site.heard(by: phone, "tocsin.url") == ["https://example.org/disks"])

      try await site.ok("POST /", "{topic: ops, click: 'geo:40,3'}")
      try await site.settle()
      #expect(site.heard(by: phone, "url").last == "geo:40,3")
    }
  }

  @Test func `what ntfy would do and Tocsin cannot is refused by name`() async throws {
    try await withSite { site in
      let delayed = try await site.call("POST /ntfy/ops", raw: "Later".bytes, headers: ["in": "30min"])
      let mailed = try await site.call("POST /", "{topic: ops, email: a@example.org}")
      let attached = try await site.call("PUT /ntfy/ops", raw: [0xFF, 0xD8, 0xFF])
      let posted = try await site.call(
        "POST /ntfy/ops", raw: "--a".bytes, headers: ["content-type": "multipart/form-data"])
      let binary = try await site.call("POST /ntfy/ops", raw: "before\0after".bytes)

      #expect(delayed.refuses(400, "`delay`"))
      #expect(mailed.refuses(400, "`email`"))
      #expect(attached.refuses(400, "attachments"))
      #expect(posted.refuses(400, "upload"))
      #expect(binary.refuses(400, "NUL"))
    }
  }
}
