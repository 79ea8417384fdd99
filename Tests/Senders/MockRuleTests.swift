@testable import TocsinMockProviders

@Suite struct MockRuleTests {
  @Test(arguments: [
    ("alert", "{alert: {loc-args: [1]}}", "aps.alert"), ("alert", "{sound: {critical: true}}", "aps.sound"),
    ("alert", "{mutable-content: true}", "aps.mutable-content"), ("background", "{}", "aps.content-available"),
    ("alert", "{interruption-level: loud}", "aps.interruption-level"),
    ("liveactivity", "{event: update, content-state: {}}", "aps.timestamp"),
    ("liveactivity", "{event: start, timestamp: 1, content-state: {}}", "aps.attributes-type"),
  ])
  func `the mock of APNs names what a phone would ignore`(_ pushType: String, _ aps: String, _ field: String) throws {
    #expect(ApplePayloadRules.faultyField(of: try json(aps), pushType: pushType) == field)
  }

  @Test(arguments: [
    ("{android: {notification: {chanel_id: a}}}", "message.android.notification.chanel_id"),
    ("{android: {notification: {color: red}}}", "message.android.notification.color"),
    ("{android: {ttl: 60}}", "message.android.ttl"), ("{notification: {subtitle: a}}", "message.notification.subtitle"),
    ("{apns: {headers: {apns-expiration: 5}}}", "message.apns.headers"),
    ("{apns: {payload: {aps: {badge: a}}}}", "message.apns.payload.aps.badge"),
  ])
  func `the mock of FCM names what Google would refuse`(_ message: String, _ field: String) throws {
    #expect(FirebaseBlockRules.faultyField(of: try json(message)) == field)
  }
}
