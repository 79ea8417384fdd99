import TocsinFormats
import TocsinSupport

/// How a mock misbehaves. By default it does not.
package struct Behaviour: Sendable {
  /// The names of the fields that `init(_:)` reads.
  package static let names = [
    "delay", "streams", "goaway_every", "answer", "answer_rate", "ignore_rate", "reset_rate", "silent", "tokens",
    "retry_after",
  ]

  /// The HTTP status for each reason of any provider.
  static let statuses = AppleRules.statuses
    .merging(GoogleRules.statuses, uniquingKeysWith: min)
    .merging(WebPushRules.statuses, uniquingKeysWith: min)

  /// The seconds before each answer.
  package var delay = 0.0
  /// The stream limit once a connection has shown a valid credential.
  package var streams = 1000
  /// The number of pushes after which each connection gets a GOAWAY.
  package var goawayEvery: Int?
  /// The seconds that a 406, a 429 or a 503 of FCM or Web Push asks the sender to wait.
  package var retryAfter: Int?
  /// One of a provider's reasons, with which pushes are refused.
  package var answer: String?
  /// The share of pushes that get `answer`, from 0 to 1.
  package var answerRate = 1.0
  /// The share of pushes that are never answered.
  package var ignoreRate = 0.0
  /// The share of pushes whose stream is reset.
  package var resetRate = 0.0
  /// Whether connections stay open while nothing is read or answered.
  package var isSilent = false
  /// The reason with which each of these tokens is refused. The tokens are in lower case.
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
    for entry in try fields["tokens"]?.entries(limit: 10_000) ?? [] {
      tokens[entry.name.lowercased()] = try Self.reason(entry.field)
    }
  }

  private static func reason(_ field: Field) throws(Problem) -> String {
    guard let reason = field.json.string, statuses[reason] != nil else {
      let reasons = statuses.keys.sorted().joined(separator: ", ")
      throw field.refusal("must be a provider's reason: \(reasons).")
    }
    return reason
  }

  /// Decides about a push that breaks no rule.
  func reaction(toToken token: String) -> Reaction {
    if let reason = tokens[token.lowercased()] { return .refuse(reason) }
    if happens(atRate: ignoreRate) { return .ignore }
    if happens(atRate: resetRate) { return .reset }
    if let answer, happens(atRate: answerRate) { return .refuse(answer) }
    return .accept
  }
}

/// Returns true for about that share of its calls, from 0 to 1.
func happens(atRate rate: Double) -> Bool {
  rate > 0 && Double.random(in: 0..<1) < rate
}
