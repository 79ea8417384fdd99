import TocsinAPNs
import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport
import TocsinTelephony

@testable import TocsinAccounts
@testable import TocsinCare
@testable import TocsinCompatibility
@testable import TocsinFCM
@testable import TocsinTelephone

/// What publishers, trackers, telephones and identity providers send.
extension Parser {
  private static let now = Instant(milliseconds: 1_800_000_000_000)
  private static let appleToken = String(repeating: "ab", count: 32)

  /// One app, on APNs and FCM. Nil fails the checks that need it.
  private static let installation = try? Session(.sqlite(path: ":memory:")).transaction { sql in
    try sql.migrate(to: Migration.core.filter { $0.number == 1 })
    var apple = Channel(app: "a", platform: .apns)
    apple.bundleID = "b"
    return try Installation(channels: [apple, Channel(app: "a", platform: .fcm)], in: sql).changing { options in
      options.addressFormats = [(.apns, APNsProvider.addressFormat), (.fcm, FCMProvider.addressFormat)]
    }
  }

  // MARK: Publishers

  static let alertSeeds = [
    ##"{"priority": 5, "title": "a", "subtitle": "b", "body": "c", "url": "https://h/a", "image": "https://h/b", "actions": [{"id": "a", "title": "b"}], "translations": {"es": {"body": "d"}}, "data": {"a": [1.5]}, "ttl": 9, "send_at": "2027-02-01T00:00:00Z", "localization": {"body": {"key": "k", "args": ["a"]}}, "apns": {"badge": 1, "volume": 0.5}, "fcm": {"analytics_label": "a", "notification": {"color": "#aabbcc", "vibrate_timings": ["1s"]}}, "repeat": {"interval": 9, "limit": 2, "escalate_to": {"topics": ["a"]}}, "audience": {"area": {"lat": 1, "lon": 2, "radius": 3}, "stale": true}}"##,
    #"{"priority": 1, "apns": {"push_type": "liveactivity", "activity": {"event": "end", "content_state": {}, "stale_at": "2027-02-01T00:00:00Z"}}, "audience": {"tokens": [{"platform": "apns", "token": "\#(appleToken)"}]}}"#,
  ]

  static func checkAlert(_ bytes: Bytes) -> Bool {
    guard let installation else { return false }
    guard let draft = try? Draft(Field(JSON(parsing: bytes)), in: installation, now: now) else { return true }
    return canBeStoredAndSent(draft)
  }

  static let gorushSeeds = [
    #"{"notifications": [{"platform": 1, "tokens": ["\#(appleToken)"], "topic": "b.voip", "message": "a", "sound": {"critical": 1}, "volume": 2, "badge": 0, "expiration": 1800000009, "retry": 1, "alert": {"loc-args": ["a"]}, "event": "end", "content-state": {"a": 1}, "data": {"a": 1}}]}"#,
    #"{"notifications": [{"platform": 2, "to": "\#(appleToken)", "title": "a", "sound": "b", "content_available": true, "android": {"ttl": "9.5s", "notification": {"tag": "a"}}, "apns": {"headers": {"a": "b"}, "payload": {"aps": {"sound": "a"}}}}]}"#,
  ]

  static func checkGorush(_ bytes: Bytes) -> Bool {
    guard let installation else { return false }
    let grant = Grant(roles: [.publisher])
    let request = try? GorushRequest(Field(JSON(parsing: bytes)), from: grant, in: installation, now: now)
    return request?.items.allSatisfy { canBeStoredAndSent($0.draft) } ?? true
  }

  static let toolsSeeds = [
    #"{"topic": "a", "message": "b", "priority": "max", "tags": ["a"], "click": "https://h"}"#, "=?UTF-8?B?w6k=?=\\n",
    #"{"groupKey": "a", "status": "firing", "truncatedAlerts": 1, "alerts": [{"status": "firing", "labels": {"alertname": "a", "severity": "critical"}, "annotations": {"summary": "b"}, "startsAt": "2027-01-01T00:00:00Z", "generatorURL": "http://h"}]}"#,
  ]

  /// The input is tried as ntfy's JSON, as its text and headers, and as Alertmanager's webhook.
  static func checkTools(_ bytes: Bytes) -> Bool {
    guard let installation else { return false }
    let json = (try? JSON(parsing: bytes)) ?? .null
    let headers: Headers = ["title": bytes.text, "tags": bytes.text]
    let messages = [
      try? NtfyMessage(json: json, query: Field([:]), headers: [:]),
      try? NtfyMessage(topic: "a", body: bytes, query: Field([:]), headers: headers),
    ]
    var drafts = messages.compactMap { $0 }.compactMap { try? Draft(Field($0.alert), in: installation, now: now) }
    if let notice = try? GroupNotice(Field(json)) {
      drafts.append(Draft(notice.priority, notice.content, to: .everyone))
    }
    return drafts.allSatisfy(canBeStoredAndSent)
  }

  /// An alert that was accepted comes back from its stored form, and makes well-formed requests to FCM.
  private static func canBeStoredAndSent(_ draft: Draft) -> Bool {
    let stored = draft.content.json.bytes
    guard let json = try? JSON(parsing: stored), Content(stored: json).json.bytes == stored else { return false }
    let revision = Revision(draft.priority, draft.content, expiresAt: now + (draft.lifetime ?? 1))
    var messages: [any FCMMessage] = [false, true].map {
      ComposedMessage(revision, alertID: "a", language: "es", isShownByApp: $0)
    }
    if let verbatim = draft.content.verbatim {
      messages = [VerbatimMessage(verbatim, data: revision.firebaseData(alertID: "a"))]
    }
    return messages.allSatisfy { message in
      (try? JSON(parsing: message.body(to: "t".bytes[...], postscript: nil, yields: true, now: now))) != nil
    }
  }

  // MARK: Trackers

  static let trackerSeeds = [
    "id=a&lat=1&lon=2&timestamp=1700000000&speed=3&altitude=4&batt=5&hdop=6&alarm=sos",
    #"{"_type": "location", "lat": 1, "lon": 2, "tst": 1700000000, "vel": 3, "alt": 4, "cog": 5, "batt": 6}"#,
    #"{"locations": [{"geometry": {"coordinates": [1, 2]}, "properties": {"timestamp": "2027-01-01T00:00:00Z", "speed": 1, "battery_level": 0.5}}]}"#,
    #"{"position": {"latitude": 1, "longitude": 2, "speed": 3, "attributes": {"alarm": "sos,fallDown"}}, "location": {"coords": {"latitude": 1, "longitude": 2}}}"#,
    #"{"days": ["mon"], "from": "22:00", "to": "07:30"}"#,
  ]

  /// A tracker's fix has only such readings as a phone's may have. The hours of a safe zone are read here too.
  static func checkTracker(_ bytes: Bytes) -> Bool {
    let json = (try? JSON(parsing: bytes, lenient: true)) ?? .null
    if let hours = try? Hours(Field(json)), let zone = NamedTimeZone(named: "Europe/Madrid") {
      _ = hours.spans(around: now, in: zone)
    }
    let messages = [
      OsmAndRequest(body: bytes, query: "").message(now: now), TrackerMessage(ownTracks: json, now: now),
      TrackerMessage(overland: json, now: now), TrackerMessage(traccar: json, now: now),
    ]
    return messages.flatMap(\.fixes).allSatisfy { fix in
      Fix.altitudes.contains(fix.altitude ?? 0) && fix.speed ?? 0 <= Fix.largestSpeed && fix.time <= now
    }
  }

  // MARK: Telephones and identity providers

  static let replySeeds = [
    "Yes, I’m safe. No help needed", "¡Ayuda! 👍 [€]", "tel: +34 600 000 001 o 0044 20 7946 0000",
  ]

  /// A text is cut into segments without loss.
  static func checkReply(_ bytes: Bytes) -> Bool {
    let text = bytes.text
    _ = TextReply(text)
    _ = try? PhoneNumber.Facts(written: Field(text.json), in: PhoneRegion(code: "ES"))
    return SegmentedText(text).segments.joined().utf8.elementsEqual(text.utf8)
  }

  static let idTokenSeeds = [
    [
      #"{"alg": "RS256", "kid": "a"}"#,
      #"{"iss": "a", "aud": ["b"], "sub": "c", "exp": 1800000009, "iat": 1800000000}"#, "signed",
    ]
    .joined(separator: "\n")
  ]

  /// The lines are the parts of the token, before they are encoded. No such token is signed by a key that is not one.
  static func checkIDToken(_ bytes: Bytes) -> Bool {
    _ = try? IDToken(bytes.text)
    let parts = bytes.split(separator: UInt8(ascii: "\n")).map(\.base64URL)
    guard let token = try? IDToken(parts.joined(separator: ".")) else { return true }
    _ = (token.isFresh(at: now), token.isFrom("a"), token.isFor(anyOf: ["b"]))
    return !token.isSigned(byAnyOf: [["kid": "a", "kty": "RSA"], ["kid": "a", "kty": "EC"]])
  }
}
