import TocsinFormats
import TocsinSupport

/// How a mock misbehaves. By default it does not.
package struct Behaviour: Sendable {
  package static let names = [
    "delay", "streams", "goaway_every", "answer", "answer_rate", "ignore_rate", "reset_rate", "silent", "tokens",
    "retry_after",
  ]

  /// Seconds before each answer.
  package var delay = 0.0
  /// The stream limit once a connection has shown a valid credential.
  package var streams = 1000
  package var goawayEvery: Int?
  /// Seconds that a 406, a 429 or a 503 of FCM or Web Push asks for.
  package var retryAfter: Int?
  /// One of a provider's reasons, given to `answerRate` of the pushes.
  package var answer: String?
  package var answerRate = 1.0, ignoreRate = 0.0, resetRate = 0.0
  /// Connections stay open, and nothing is read or answered.
  package var isSilent = false
  /// The reason to give each of these tokens.
  package var tokens: [String: String] = [:]

  package init() {}

  package init(_ fields: Field) throws(Problem) {
    try fields.only(Self.names)
    delay = try fields["delay"]?.double(0...600) ?? delay
    streams = try fields["streams"]?.int(0...100_000) ?? streams
    goawayEvery = try fields["goaway_every"]?.int(1...1_000_000_000)
    answer = try fields["answer"].read(Self.reason)
    retryAfter = try fields["retry_after"]?.int(0...86400)
    answerRate = try fields["answer_rate"]?.double(0...1) ?? answerRate
    ignoreRate = try fields["ignore_rate"]?.double(0...1) ?? ignoreRate
    resetRate = try fields["reset_rate"]?.double(0...1) ?? resetRate
    isSilent = try fields["silent"]?.bool() ?? false
    for (token, field) in try fields["tokens"]?.entries(limit: 10_000) ?? [] {
      tokens[token.lowercased()] = try Self.reason(field)
    }
  }

  static let statuses = AppleRules.statuses.merging(GoogleRules.statuses, uniquingKeysWith: min)
    .merging(WebPushRules.statuses, uniquingKeysWith: min)

  private static func reason(_ field: Field) throws(Problem) -> String {
    guard let reason = field.json.string, statuses[reason] != nil else {
      throw field.refusal("must be a provider's reason: \(statuses.keys.sorted().joined(separator: ", ")).")
    }
    return reason
  }
}

/// What a mock does with one push.
package enum Reaction: Sendable, Equatable {
  case accept
  /// With one of a provider's reasons. A 410 carries `since`, or else the present time.
  case refuse(String, since: Instant? = nil)
  case ignore, reset
}
