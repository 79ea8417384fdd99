import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// Sends an alert or a change to one, and says what has become of it, in sentences or as JSON.
struct Reporter {
  static let waitOption = Option(
    "wait", "SECONDS", "How long to follow emails, texts and calls after the last push. Default: 5")
  static let options = [Option.idempotencyKey, waitOption, Option("no-wait", nil, "Print the id and return")]

  private static let waits = 0.0...86400.0
  private static let defaultWait = 5.0

  let client: Client
  let printsJSON: Bool
  private let wait: Double
  private let returnsAtOnce: Bool
  private let idempotencyKey: String?

  init(_ arguments: Arguments, printsJSON: Bool) throws {
    wait = try arguments["wait"]?.double(Self.waits) ?? Self.defaultWait
    returnsAtOnce = try arguments.has("no-wait")
    idempotencyKey = arguments.text("idempotency-key")
    client = try Client(arguments)
    self.printsJSON = printsJSON
  }

  static func path(ofAlert id: String) -> String { "/v1/alerts/\(percentEncoded(id))" }

  func submit(_ body: JSON, to path: String) async throws -> JSON {
    try await client.call("POST", path, body: body, idempotencyKey: idempotencyKey)
  }

  /// Follows what the server has just accepted.
  /// - Parameter subject: What the sentences call it.
  func report(on accepted: JSON, as subject: String, mayReachNobody: Bool = false) async throws {
    if returnsAtOnce { return say(printsJSON ? accepted.description : accepted.text(of: "id")) }
    if !printsJSON, Self.reasonToWait(of: accepted) == nil {
      say("\(subject) is stored. It is sent whether or not this command keeps running.")
    }
    try await follow(accepted, mayReachNobody: mayReachNobody)
  }

  /// Waits for the final counts of an alert that has begun.
  /// - Throws: If nobody was reached and nothing is still to come, unless `mayReachNobody`.
  func follow(_ alert: JSON, mayReachNobody: Bool = false) async throws {
    let id = alert.text(of: "id")
    if let reason = Self.reasonToWait(of: alert) {
      return say(printsJSON ? alert.description : "Alert \(id) \(reason)")
    }
    var follower = AlertFollower(client: client)
    follower.isQuiet = printsJSON
    try await follower.followPushes(of: id)
    let progress = try await follower.followPeople(of: id, for: wait)
    if printsJSON { say(progress.alert.description) }
    if progress.alert.text(of: "state") == "cancelled", !progress.isEnding {
      if !printsJSON { say("It was stopped, with no all-clear.") }
      if progress.alert.number(of: "most_accepted") > 0 { return }
    }
    if !mayReachNobody { try Self.requireSomeoneReached(by: id, progress: progress) }
  }

  private static func reasonToWait(of alert: JSON) -> String? {
    switch alert.text(of: "state") {
    case "scheduled": "is scheduled for \(alert.text(of: "send_at"))."
    case "held" where alert.text(of: "held_because") == "restored":
      "has come back from a backup, and waits for a person's approval."
    case "held": "waits for a person's approval. Nobody has been told yet."
    default: nil
    }
  }

  /// Throws unless a provider has accepted something, or may still do so.
  private static func requireSomeoneReached(by id: String, progress: AlertProgress) throws {
    guard !progress.isAnythingAccepted, !progress.isAnythingToCome else { return }
    if progress.people.number(of: "targeted") > 0 {
      throw Problem.invalid("Nobody was reached. See /v1/alerts/\(id)/recipients.")
    }
    guard progress.pushes.number(of: "targeted") > 0 else {
      throw Problem.invalid(
        "No device matches the audience. Register one from your app, or in a browser at the page /app.")
    }
    throw Problem.invalid("No push was accepted. See /v1/alerts/\(id)/deliveries.")
  }
}
