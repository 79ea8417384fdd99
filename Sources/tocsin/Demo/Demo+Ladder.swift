import TocsinFormats
import TocsinMockProviders
import TocsinNetworking
import TocsinSupport

extension Demo {
  private struct Student {
    let id: String
    let name: String
    /// The numbers 555-0100 to 555-0199 are kept for fiction.
    let number: String?

    init(_ label: Int, hasTelephone: Bool = true) {
      id = "s\(label)"
      name = "Student \(label)"
      number = hasTelephone ? "+120255501\(label)" : nil
    }
  }

  /// A student's installation of the app.
  private struct App {
    let token: String
    let client: Client
  }

  /// Prints what happens, with the time since the alert was published.
  private struct Timeline {
    private let start = SystemClock().uptime

    func note(_ event: String) {
      let seconds = ((SystemClock().uptime - start) * 10).rounded() / 10
      say("  \(seconds) s  \(event)")
    }
  }

  private static let online = Student(11)
  private static let offline = Student(12)
  private static let withoutApp = Student(13)
  private static let withoutTelephone = Student(14, hasTelephone: false)
  private static let students = [online, offline, withoutApp, withoutTelephone]

  /// The seconds from the push to each step. A real ladder waits minutes.
  private static let textDelay = 2
  private static let callDelay = 4
  /// The time that a student takes to answer a text or a call.
  private static let reactionTime = Duration.milliseconds(400)
  /// The demo gives up if the call has not come after this time.
  private static let longestWait = Duration.seconds(60)

  /// Warns a small roster by push, then by text, and then by a call, and plays the students' parts.
  func climbLadder() async throws {
    say("\nWarning a roster of \(Self.students.count) by push, through a mock of Twilio too. A text follows after")
    say(
      "\(Self.textDelay) s if no phone has reported the push, and a call after \(Self.callDelay) s if nobody answers.")
    try await importRoster()
    let onlineApp = try await installApp(for: Self.online)
    let offlineApp = try await installApp(for: Self.offline)
    let orders = AsyncStream.makeStream(of: MockTwilio.Order.self)
    twilio.change { $0.observer = { [sink = orders.continuation] in sink.yield($0) } }
    let watchdog = Task {
      try? await Task.sleep(for: Self.longestWait)
      orders.continuation.finish()
    }
    defer { watchdog.cancel() }

    let timeline = Timeline()
    let id = try await publishLadder()
    _ = try await waitForTitle(pushedTo: onlineApp.token)
    try await onlineApp.client.call("POST", "/v1/alerts/\(id)/receipt")
    try await onlineApp.client.call("POST", "/v1/alerts/\(id)/ack")
    timeline.note("Push to \(Self.online.name), whose phone sends a receipt. They acknowledge in the app.")
    _ = try await waitForTitle(pushedTo: offlineApp.token)
    timeline.note("Push to \(Self.offline.name), whose phone has no data and sends no receipt.")
    try await answer(orders.stream, timeline: timeline)
    try await AlertFollower(client: client).followPeople(of: id, for: Double(Self.callDelay))
    say("\(Self.withoutTelephone.name) has neither the app nor a number, and so counts as unreachable.")
  }

  private func importRoster() async throws {
    let rows = Self.students.map { "\($0.id),\($0.name),\($0.number ?? ""),residence\n" }
    let file = try File(writing: "\(folder)/roster.csv")
    try file.write("id,name,phone,topics\n\(rows.joined())".bytes)
    _ = try await client.upload(file.path, to: "/v1/people/import?source=registry")
  }

  private func installApp(for student: Student) async throws -> App {
    let person = try await client.call("GET", "/v1/external-people/\(student.id)")
    let token = Bytes.random(Self.tokenSize).hex
    let registration: JSON = ["platform": "apns", "token": token, "person": person.text(of: "id")]
    let device = try await client.call("POST", "/v1/devices", body: registration)
    return App(token: token, client: Client(url: client.url, key: device.text(of: "secret")))
  }

  private func publishLadder() async throws -> String {
    let text: JSON = ["by": "sms", "after": Self.textDelay, "unless": "received"]
    let call: JSON = ["by": "voice", "after": Self.callDelay, "unless": "acknowledged"]
    let alert: JSON = [
      "priority": 5,
      "author": "Safety office",
      "title": "Fire in the residence",
      "body": "Leave by the stairs.",
      "audience": ["topics": ["residence"]],
      "reach": [text, call],
    ]
    return try await client.call("POST", "/v1/alerts", body: alert).text(of: "id")
  }

  /// Shows each text and call, until the student without the app has been called.
  private func answer(_ orders: AsyncStream<MockTwilio.Order>, timeline: Timeline) async throws {
    for await order in orders {
      guard let student = Self.students.first(where: { $0.number == order.to }) else { continue }
      let isWithoutApp = student.id == Self.withoutApp.id
      switch order.kind {
      case .text:
        let reason = isWithoutApp ? ", at once since they have no app" : ""
        timeline.note("Text to \(student.name)\(reason): \(order.words.json)")
        if isWithoutApp { continue }
        try await reply("OK", to: order)
        timeline.note("\(student.name) replies OK.")
      case .call:
        timeline.note("Call to \(student.name), who has not answered: \(order.words.json)")
        try await Task.sleep(for: Self.reactionTime)
        try await twilio.endCall(to: order.to, as: .pressesOne)
        timeline.note("\(student.name) presses 1.")
        if isWithoutApp { return }
      }
    }
    try Task.checkCancellation()
    throw Problem.invalid("The call to \(Self.withoutApp.name) never came.")
  }

  private func reply(_ words: String, to text: MockTwilio.Order) async throws {
    // Replies are signed over the server's public URL, which the text's own callback shows.
    let server = text.form["StatusCallback"].flatMap(Endpoint.init)
    twilio.change { $0.replyURL = server.map { "\($0)/hooks/twilio/sms" } }
    try await Task.sleep(for: Self.reactionTime)
    try await twilio.reply(words, from: text.to)
  }
}
