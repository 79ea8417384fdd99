import Foundation
import Testing
import TocsinClient

@Suite struct PublisherTests {
  @Test func `an alert is published, followed, updated and ended`() async throws {
    let phone = Phone()
    let id = try await publisher.publish(NewAlert(.urgent, body: "Leave.", to: .tokens([phone.newToken()]))).id
    var last: Alert?
    for try await alert in publisher.follow(id) { last = alert }
    #expect(last?.hasReachedAnyone == true)

    try await publisher.update(id, with: AlertChange(body: "Stay out."))
    #expect(try await publisher.finish(id).body == "Stay out.")
    try await publisher.cancel(id, allClear: AllClear(body: "It is safe."))
    #expect(try await publisher.finish(id).kind == "all_clear")
    try await until { try phone.pushes().count == 3 }
  }

  @Test func `an alert that is sent to nobody says so`() async throws {
    let id = try await publisher.publish(NewAlert(.high, body: "Hello.", to: .topics(["nobody"]))).id
    let alert = try await publisher.finish(id)
    #expect(alert.state == .sent && !alert.hasReachedAnyone)
  }

  @Test func `a lost answer does not double an alert`() async throws {
    let backend = Phone()
    let words = UUID().uuidString
    backend.network = .losingAnswer
    _ = try await Publisher(server: backend.address, key: adminKey, session: backend.session)
      .publish(NewAlert(.low, body: words, to: .topics(["nobody"])))
    #expect(try await (call("GET /v1/alerts?search=\(words)")["items"] as? [Any])?.count == 1)
  }

  @Test func `a refusal names its cause`() async throws {
    let error = await #expect(throws: TocsinError.self) {
      try await publisher.publish(NewAlert(.low, body: "", to: .everyone))
    }
    #expect(error?.isTemporary == false && error?.description.contains("`body`") == true)
  }

  @Test func `the server takes every member of an alert`() async throws {
    let tokens = Audience.tokens([Phone().newToken().ofApp("campus")])
    var alert = NewAlert(.high, title: "A", body: "B", to: tokens)
    alert.subtitle = "C"
    alert.translations = ["zh-Hant": Translation(title: "D", subtitle: "E", body: "F")]
    alert.url = URL(string: "https://example.org/?a=b")
    alert.localization = Localization(body: .init("KEY", args: ["x"]))
    alert.ttl = 60
    alert.sendAt = Date() + 3600
    alert.author = "Office"
    alert.public = false
    alert.repeat = Repetition(interval: 60, limit: 2, until: .each)
    alert.repeat?.escalateTo = .topics(["doctors"])
    alert.repeat?.escalateAfter = 1
    alert.fcm = ["notification": ["channel_id": "gates"]]
    var apple = AppleOptions(badge: 1, sound: "bell.caf")
    (apple.threadID, apple.collapseID, apple.targetContentID, apple.filterCriteria) = ("t", "c", "w", "f")
    (apple.mutableContent, apple.contentAvailable, apple.relevanceScore, apple.volume) = (true, true, 0.5, 0.5)
    (apple.category, apple.launchImage) = ("c", "l")
    alert.apns = apple
    #expect(try await publisher.publish(alert).state == .scheduled)

    var activity = LiveActivity(.start, contentState: ["minutesLeft": 3])
    (activity.attributesType, activity.attributes, activity.staleAt) = ("Ride", ["car": 4], Date() + 60)
    var start = NewAlert(.high, body: nil, to: tokens)
    start.apns = AppleOptions(activity: activity)
    #expect(try await publisher.finish(publisher.publish(start).id).hasReachedAnyone)
  }
}
