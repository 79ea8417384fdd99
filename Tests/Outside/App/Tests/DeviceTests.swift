import Foundation
import Testing
import TocsinClient

@Suite struct DeviceTests {
  @Test func `a device gets its alert, and answers it`() async throws {
    let phone = Phone()
    let app = DeviceClient(server: server, folder: phone.folder)
    try await app.register(phone.newToken())
    let topic = "a+b & \(UUID())"
    try await app.setTopics([topic])
    var alert = NewAlert(.urgent, title: "Flood", body: "Leave.", to: .topics([topic]))
    alert.checkIn = true
    alert.image = URL(string: "https://example.org/map.png")
    alert.actions = [Action(id: "map", title: "Map")]
    alert.data = ["snake_key": ["camelKey": [1, 2.5, true]]]

    let push = try await phone.receive(alert)
    #expect(push.asksCheckIn && push.image == alert.image && push.buttons == alert.actions)
    let notice = try #require(await app.notices().items.first { $0.id == push.id })
    #expect(notice.body == "Leave." && notice.data == alert.data && notice.isLive)
    #expect(try await app.reportArrival(of: push).isSent)
    #expect(try await app.acknowledge(push.id).isSent)
    #expect(try await app.checkIn(.safe, to: push.id).isSent)
    let counts = try await publisher.finish(push.id).counts
    #expect((counts.accepted, counts.received, counts.acknowledged) == (1, 1, 1))
    #expect(try await app.nearestPlaces(kind: "exit", lat: campus.lat, lon: campus.lon).map(\.name) == ["North door"])
  }

  @Test func `a push through Firebase has its stamp as text`() {
    let stamp = #"{"id": "a", "revision": 2, "priority": 5, "kind": "notice", "expires_at": "2027-01-01T09:00:00Z"}"#
    #expect(PushStamp(userInfo: ["tocsin": stamp])?.priority == .emergency)
    #expect(PushStamp(userInfo: ["tocsin": 7]) == nil)
  }

  @Test func `a token that changes offline is followed, and the person's alerts with it`() async throws {
    let phone = Phone()
    let first = try await phone.registered()
    let person = try await first.signIn(with: newPerson())
    let id = first.id

    phone.network = .down
    let app = phone.launch()
    #expect(try await !app.register(phone.newToken()).isSent)
    phone.network = .working
    #expect(await app.sendWaiting().isSent)

    #expect(app.id == id)
    let push = try await phone.receive(NewAlert(.high, body: "For you.", to: .people([person.id])))
    #expect(try await publisher.finish(push.id).counts.targeted == 1)
  }

  @Test func `a device that the server has lost comes back with its person and its topics`() async throws {
    let phone = Phone()
    let app = try await phone.registered()
    let person = try await app.signIn(with: newPerson())
    try await app.setTopics(["staff"])
    let lost = try #require(app.id)
    try await call("DELETE /v1/devices/\(lost)")

    let device = try await app.device()
    #expect(device.id != lost && device.person == person.id && device.topics == ["staff"] && device.isActive)
  }

  @Test func `an app that is installed again gets its token back by signing in`() async throws {
    let phone = Phone()
    let token = phone.newToken()
    let credentials = try await newPerson()
    let first = phone.launch()
    try await first.signIn(with: credentials)
    try await first.register(token)
    try FileManager.default.removeItem(at: phone.folder)

    let second = phone.launch()
    phone.network = .down
    try await second.register(token)
    phone.network = .working
    try await until { phone.lateOutcomes.withLock { !$0.isEmpty } }
    #expect(await !second.sendWaiting().isSent)
    await #expect(throws: TocsinError.self) { try await second.register(token) }
    #expect(try await !second.askForHelp().isSent)

    let person = try await second.signIn(with: credentials)
    try await until { second.waiting.isEmpty }
    #expect(try await second.device().person == person.id)
    try await second.signOut()
    #expect(try await second.device().person == nil && second.person == nil)
  }

  @Test(arguments: [Network.State.down, .captive])
  func `answers and fixes wait through a restart, and the last answer stands`(_ trouble: Network.State) async throws {
    let phone = Phone()
    let spot = Fix(lat: trouble == .down ? 10 : 20, lon: 10, accuracy: 5, speed: .nan)
    let push: PushStamp
    do {
      let app = try await phone.registered()
      var alert = NewAlert(.urgent, body: "Fire.", to: .devices([try #require(app.id)]))
      alert.checkIn = true
      push = try await phone.receive(alert)

      phone.network = trouble
      #expect(try await !app.report([spot, Fix(lat: .nan, lon: 0, accuracy: 5)]).isSent)
      #expect(try await !app.reportArrival(of: push).isSent)
      #expect(try await !app.acknowledge(push.id).isSent)
      #expect(try await !app.checkIn(.safe, to: push.id).isSent)
      #expect(try await !app.checkIn(.help, to: push.id).isSent)
    }

    let app = phone.launch()
    #expect(app.waiting.count == 4 && app.waiting.first == .checkIn(push.id, .help, nil))
    #expect(await !app.sendWaiting().isSent)
    phone.network = .working
    try await until { app.waiting.isEmpty }

    let rollCall = try await call("GET /v1/alerts/\(push.id)/check-ins")["counts"] as? [String: Int]
    #expect([rollCall?["safe"], rollCall?["help"]] == [0, 1])
    let counts = try await publisher.alert(push.id).counts
    #expect((counts.received, counts.acknowledged) == (1, 1))
    let around = NewAlert(.low, body: "Here.", to: .circle(lat: spot.lat, lon: spot.lon, radius: 50))
    #expect(try await publisher.countRecipients(of: around) == 1)
    let calls = phone.lateOutcomes.withLock { $0 }.compactMap { if case .sent(_, let call) = $0 { call } else { nil } }
    #expect(calls.first?.called == 0)
  }

  @Test func `an SOS that turns out to reach nobody is reported, also when it had to wait`() async throws {
    let phone = Phone()
    let app = try await phone.registered()
    await #expect(throws: TocsinError.self) { try await app.sos() }

    phone.network = .down
    #expect(try await !app.sos(at: campus).isSent)
    phone.network = .working
    try await until { phone.lateOutcomes.withLock { !$0.isEmpty } }
    guard case .refused(.sos, let refusal) = phone.lateOutcomes.withLock({ $0[0] }) else {
      throw TocsinError.unreachable("The SOS was not refused.")
    }
    #expect(refusal.code == "no_caretaker" && app.waiting.isEmpty)
  }

  @Test func `an SOS calls the caretaker`() async throws {
    let caretakersPhone = Phone()
    let caretaker = try await caretakersPhone.registered()
    try await caretaker.signIn(with: newPerson())
    let phone = Phone()
    let app = try await phone.registered()
    try await app.signIn(with: newPerson())
    let code = try await call("POST /v1/people/me/pairing-codes", as: try #require(app.sessionToken))["code"] as? String
    try await call("POST /v1/care-links", ["code": "\(code ?? "")"], as: try #require(caretaker.sessionToken))

    guard case .sent(let answer) = try await app.sos(at: campus) else { throw TocsinError.unreachable("It waits.") }
    #expect(answer.called == 1)
    try await until { try caretakersPhone.pushes().contains { PushStamp(userInfo: $0)?.kind == "sos" } }
  }

  @Test func `a call for help that gets no answer at all is reported as waiting`() async throws {
    let phone = Phone()
    let app = try await phone.registered()
    phone.network = .stalled
    #expect(try await !app.askForHelp().isSent)
  }

  @Test func `a call for help is sent although the disk takes nothing more`() async throws {
    let phone = Phone()
    let app = try await phone.registered()
    try Data().write(to: phone.folder.appending(path: "Tocsin/calls"))
    #expect(try await app.askForHelp(String(repeating: "é", count: 5000), at: campus).isSent)
    phone.network = .down
    await #expect(throws: (any Error).self) { try await app.askForHelp() }
  }
}
