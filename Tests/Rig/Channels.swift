/// A well-formed token of FCM.
let androidToken = "dQw4:APA91b_Aa-" + String(repeating: "x", count: 40)

/// Runs `body` with one app on all three providers. It also gets the mock of FCM, and those of two push services.
func withChannels(
  _ dialect: Dialect = .sqlite, _ settings: String = "{}", _ body: (Site, MockAPNs, [MockAPNs]) async throws -> Void
) async throws {
  try await withSite(dialect, settings, started: false) { site in
    let fcm = try await site.addMock()
    let services = try await [site.addMock(), site.addMock()]
    let app: JSON = [
      "fcm": try await site.credentials.fcmSettings(for: fcm),
      "webpush": try site.credentials.webPushSettings(for: services[0].address, services[1].address),
    ]
    site.settings = site.settings.merging(["apps": ["campus": app] as JSON])
    try await site.start()
    try await body(site, fcm, services)
  }
}

extension Site {
  var bundleID: String { settings.at("apps.campus.apns.topic").text }
}
