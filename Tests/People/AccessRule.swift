/// Who gets past the check of access on some routes.
struct AccessRule: Sendable {
  /// What a request can prove about its sender.
  enum Credential: CaseIterable, Sendable {
    case anonymous
    case adminKey
    case publisherKey
    case responderKey
    /// The secret of the device in the route's path.
    case ownDevice
    case otherDevice
    /// A session of the person in the route's path.
    case ownPerson
    /// A session of someone who looks after the person in the route's path.
    case caretaker
    case otherPerson
    /// A session of another person, who is an admin.
    case adminPerson
    /// A key with both of the other roles, and with a scope of one topic.
    case scopedKey
    /// A publisher's key for the app of the device in the route's path. The person there is not one of its own.
    case backendKey
  }

  let admits: Set<Credential>
  let routes: [String]

  /// The rules of all routes. A route that is missing here fails `AccessTests`.
  static let all: [AccessRule] = [
    AccessRule(
      admits: Set(Credential.allCases),
      routes: [
        "GET /",
        "GET /alerts/{id}",
        "GET /console",
        "GET /app",
        "GET /app/manifest",
        "GET /assets/{name}",
        "GET /assets/{folder}/{name}",
        "GET /healthz",
        "GET /readyz",
        "GET /v1/places",
        "GET /v1/places/{id}",
        "GET /v1/places/nearest",
        "GET /v1/places/serving",
        "GET /v1/places/buildings",
        "GET /v1/places/facing",
        "GET /v1/places/kinds",
        "GET /v1/places/bundle",
        "GET /v1/guides",
        "GET /v1/guides/{subject}",
        "GET /v1/guide-media/{id}",
        "GET /openapi.json",
        "GET /v1/feed",
        "GET /v1/disasters",
        "GET /v1/news",
        "GET /cap",
        "GET /cap/{id}",
        "POST /legacy/saveID",
        "GET /legacy/printXML",
        "GET /v1/alerts/{id}/area",
        "POST /v1/devices",
        "POST /v1/people",
        "POST /v1/sessions",
        "GET /v1/sign-in",
        "GET /auth/{provider}",
        "GET /auth/{provider}/callback",
        "POST /auth/{provider}/callback",
        "POST /v1/password-resets",
        "POST /v1/password-resets/confirm",
        "POST /v1/email-verifications/confirm",
        "GET /account/reset",
        "POST /account/reset",
        "GET /account/verify",
        "POST /account/verify",
        "GET /answer/{link}",
        "POST /answer/{link}",
        "GET /search/{secret}",
        "GET /search/{secret}/photo",
      ]),
    AccessRule(
      admits: [],
      routes: [
        "POST /hooks/twilio/sms",
        "POST /hooks/twilio/texts/{message}/{attempt}",
        "POST /hooks/twilio/calls/{message}/{attempt}",
        "POST /hooks/twilio/keys/{message}/{attempt}",
        "GET /hooks/kannel/sms",
        "GET /hooks/kannel/status/{message}/{attempt}",
      ]),
    AccessRule(
      admits: [.adminKey, .adminPerson],
      routes: [
        "GET /v1/devices",
        "GET /v1/devices/{id}/deliveries",
        "GET /metrics",
        "GET /v1/status",
        "GET /v1/audit",
        "GET /v1/keys",
        "POST /v1/keys",
        "DELETE /v1/keys/{id}",
        "POST /v1/devices/import",
        "GET /v1/devices/export",
        "PUT /v1/zones/{scheme}/{code}",
        "DELETE /v1/zones/{scheme}/{code}",
        "GET /v1/people",
        "POST /v1/people/import",
        "GET /v1/rosters",
        "PUT /v1/people/{id}/roles",
        "DELETE /v1/people/{id}/sessions",
        "DELETE /v1/people/{id}/second-factor",
        "PUT /v1/topics/{name}",
      ]),
    AccessRule(
      admits: [.adminKey, .adminPerson, .backendKey],
      routes: [
        "GET /v1/external-people/{external_id}",
        "PUT /v1/external-people/{external_id}",
      ]),
    AccessRule(
      admits: [.adminKey, .publisherKey, .adminPerson],
      routes: [
        "GET /v1/hazards",
        "GET /v1/hazards/{id}/photo",
        "DELETE /v1/hazards/{id}",
        "PUT /v1/events/{id}/area",
        "POST /v1/templates",
        "DELETE /v1/templates/{id}",
        "POST /v1/places",
        "PATCH /v1/places/{id}",
        "DELETE /v1/places/{id}",
        "POST /v1/places/import",
        "PUT /v1/guides/{subject}/{language}/{level}",
        "DELETE /v1/guides/{subject}/{language}/{level}",
        "POST /v1/guide-media",
      ]),
    AccessRule(
      admits: [.adminKey, .publisherKey, .adminPerson, .scopedKey, .backendKey],
      routes: [
        "POST /api/push",
        "POST /v1/alerts",
        "GET /v1/alerts",
        "GET /v1/alerts/{id}",
        "GET /v1/alerts/{id}/deliveries",
        "POST /v1/alerts/{id}/updates",
        "POST /v1/alerts/{id}/cancel",
        "POST /v1/alerts/{id}/approve",
        "POST /v1/ingest",
        "GET /v1/events",
        "GET /v1/zones",
        "GET /v1/zones/{scheme}/{code}",
        "GET /v1/topics",
        "GET /v1/templates",
        "GET /v1/alerts/export",
        "GET /v1/alerts/{id}/reasons",
        "GET /v1/alerts/{id}/reach",
        "GET /v1/alerts/{id}/recipients",
      ]),
    AccessRule(
      admits: [.adminKey, .ownDevice, .adminPerson, .backendKey],
      routes: [
        "GET /v1/devices/{id}",
        "PATCH /v1/devices/{id}",
        "DELETE /v1/devices/{id}",
        "PUT /v1/devices/{id}/person",
        "DELETE /v1/devices/{id}/person",
      ]),
    AccessRule(
      admits: [.ownDevice],
      routes: [
        "GET /v1/devices/{id}/alerts",
        "POST /v1/devices/{id}/locations",
        "DELETE /v1/devices/{id}/locations",
        "PUT /v1/devices/{id}/spots",
        "PUT /v1/devices/{id}/guide",
        "DELETE /v1/devices/{id}/guide",
      ]),
    AccessRule(
      admits: [.ownDevice, .otherDevice],
      routes: [
        "POST /track/owntracks",
        "POST /track/overland",
        "POST /track/traccar",
        "GET /track/osmand",
        "POST /track/osmand",
        "POST /v1/alerts/{id}/receipt",
      ]),
    AccessRule(
      admits: [.ownDevice, .otherDevice, .ownPerson, .caretaker, .otherPerson, .adminPerson],
      routes: [
        "POST /v1/alerts/{id}/ack",
        "POST /v1/sos",
        "POST /v1/alerts/{id}/check-ins",
        "GET /v1/alerts/{id}/safe",
        "POST /v1/help-requests",
      ]),
    AccessRule(
      admits: [.adminKey, .publisherKey, .responderKey, .adminPerson, .scopedKey, .backendKey],
      routes: [
        "GET /v1/alerts/{id}/check-ins",
        "GET /v1/roll-calls",
      ]),
    AccessRule(
      admits: [.adminKey, .responderKey, .adminPerson, .scopedKey],
      routes: [
        "GET /v1/alerts/{id}/check-ins/export",
        "GET /v1/check-ins/{id}/photo",
        "GET /v1/help-requests",
        "GET /v1/help-requests/export",
        "PATCH /v1/help-requests/{id}",
        "GET /v1/help-requests/{id}/photo",
      ]),
    AccessRule(
      admits: [.ownPerson, .caretaker, .otherPerson, .adminPerson],
      routes: [
        "POST /v1/conversations",
        "GET /v1/conversations",
        "DELETE /v1/conversations/{id}",
        "POST /v1/conversations/{id}/messages",
        "GET /v1/conversations/{id}/messages",
        "PUT /v1/conversations/{id}/read-marker",
        "GET /v1/messages/{id}/attachment",
        "GET /v1/contacts",
        "POST /v1/contacts",
        "DELETE /v1/contacts/{person}",
        "GET /v1/blocks",
        "POST /v1/blocks",
        "DELETE /v1/blocks/{person}",
        "POST /v1/hazards",
        "GET /v1/sessions",
        "DELETE /v1/sessions/{id}",
        "PUT /v1/password",
        "POST /v1/email-verifications",
        "GET /v1/care-links",
        "POST /v1/care-links",
        "DELETE /v1/care-links/{id}",
        "GET /v1/care",
        "GET /v1/care-teams",
        "POST /v1/care-teams",
        "POST /v1/care-teams/join",
        "DELETE /v1/care-teams/{id}",
        "POST /v1/care-teams/{id}/invitations",
        "PATCH /v1/care-teams/{id}/members/{person}",
        "DELETE /v1/care-teams/{id}/members/{person}",
        "POST /v1/care-teams/{id}/residents",
        "DELETE /v1/care-teams/{id}/residents/{person}",
        "POST /v1/qr-codes",
        "POST /v1/test-alerts",
        "GET /v1/geocode",
        "POST /v1/runs",
        "GET /v1/runs",
        "POST /v1/runs/live",
        "GET /v1/runs/totals",
        "GET /v1/runs/{id}",
        "PATCH /v1/runs/{id}",
        "DELETE /v1/runs/{id}",
        "GET /v1/runs/{id}/gpx",
        "GET /v1/runner",
        "PUT /v1/runner",
        "GET /v1/run-contacts",
        "PUT /v1/run-contacts/{runner}",
        "DELETE /v1/run-contacts/{runner}",
        "GET /v1/second-factor",
        "POST /v1/second-factor",
        "DELETE /v1/second-factor",
        "POST /v1/second-factor/confirm",
        "POST /v1/second-factor/codes",
      ]),
    AccessRule(
      admits: [.adminKey, .ownPerson, .caretaker, .adminPerson],
      routes: [
        "GET /v1/people/{id}"
      ]),
    AccessRule(
      admits: [.adminKey, .ownPerson, .adminPerson],
      routes: [
        "DELETE /v1/people/{id}"
      ]),
    AccessRule(
      admits: [.ownPerson],
      routes: [
        "PATCH /v1/people/{id}",
        "POST /v1/people/{id}/phone-verifications",
        "POST /v1/people/{id}/phone-verifications/confirm",
        "GET /v1/people/{id}/alerts",
        "PUT /v1/people/{id}/read-marker",
        "GET /v1/people/{id}/export",
        "POST /v1/people/{id}/pairing-codes",
      ]),
    AccessRule(
      admits: [.ownPerson, .caretaker],
      routes: [
        "GET /v1/people/{id}/photo",
        "GET /v1/people/{id}/devices",
        "DELETE /v1/people/{id}/devices/{device}",
        "POST /v1/people/{id}/devices/{device}/confirm",
        "GET /v1/people/{id}/care",
        "GET /v1/people/{id}/locations",
        "POST /v1/people/{id}/refresh",
        "GET /v1/people/{id}/report",
        "GET /v1/people/{id}/safe-zones",
        "GET /v1/people/{id}/readiness",
        "GET /v1/people/{id}/journeys",
        "GET /v1/people/{id}/incidents",
        "GET /v1/people/{id}/incidents/{incident}",
        "GET /v1/people/{id}/searches",
        "GET /v1/people/{id}/description",
        "GET /v1/people/{id}/description/photo",
        "GET /v1/people/{id}/bookmarks",
        "POST /v1/people/{id}/bookmarks",
        "PATCH /v1/people/{id}/bookmarks/{bookmark}",
        "DELETE /v1/people/{id}/bookmarks/{bookmark}",
      ]),
    AccessRule(
      admits: [.caretaker],
      routes: [
        "PATCH /v1/people/{id}/care",
        "POST /v1/people/{id}/safe-zones",
        "PATCH /v1/people/{id}/safe-zones/{zone}",
        "DELETE /v1/people/{id}/safe-zones/{zone}",
        "DELETE /v1/people/{id}/trackers/{device}",
        "POST /v1/people/{id}/outings",
        "DELETE /v1/people/{id}/outings",
        "POST /v1/people/{id}/journeys",
        "DELETE /v1/people/{id}/journeys/{journey}",
        "POST /v1/people/{id}/incidents/{incident}/take",
        "POST /v1/people/{id}/incidents/{incident}/hand-back",
        "POST /v1/people/{id}/incidents/{incident}/notes",
        "POST /v1/people/{id}/incidents/{incident}/found",
        "POST /v1/people/{id}/incidents/{incident}/false-alarm",
        "POST /v1/people/{id}/searches",
        "DELETE /v1/people/{id}/searches/{search}",
        "PATCH /v1/people/{id}/description",
      ]),
  ]
}
