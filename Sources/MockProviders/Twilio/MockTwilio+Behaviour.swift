import TocsinFormats
import TocsinSupport

extension MockTwilio {
  /// What the network reports about a text, after `sent`.
  package enum Report: String, CaseIterable, Sendable {
    case delivered
    case undelivered
    /// No callback is made at all.
    case nothing
  }

  /// What the person who is called does.
  package enum Callee: String, CaseIterable, Sendable {
    case pressesOne = "presses_1"
    /// They pick up, and press no key.
    case listens
    case busy
    case absent
  }

  /// How the mock and its telephones act. By default it takes every valid order, delivers texts and lets calls ring.
  package struct Behaviour: Sendable {
    /// The names of the fields that `init(_:)` reads.
    package static let names = ["delay", "answer", "answer_rate", "numbers", "report", "callee"]

    /// The seconds before each answer.
    package var delay = 0.0
    package var answer: Refusal?
    /// The share of orders that get `answer`, from 0 to 1.
    package var answerRate = 1.0
    /// The refusal that orders to each of these numbers get.
    package var numbers: [String: Refusal] = [:]
    package var report = Report.delivered
    /// With nil, a call rings until `endCall`.
    package var callee: Callee?

    package init() {}

    package init(_ fields: Field) throws(Problem) {
      try fields.only(Self.names)
      delay = try fields["delay"]?.double(0...600) ?? delay
      answer = try fields["answer"].read(Refusal.read)
      answerRate = try fields["answer_rate"]?.double(0...1) ?? answerRate
      report = try fields["report"]?.choice(Report.self) ?? report
      callee = try fields["callee"]?.choice(Callee.self)
      for entry in try fields["numbers"]?.entries(limit: 10_000) ?? [] {
        numbers[entry.name] = try Refusal.read(entry.field)
      }
    }

    /// Decides about an order that breaks no rule.
    func refusal(of order: Order) -> Refusal? {
      if let refusal = numbers[order.to] { return refusal }
      return happens(atRate: answerRate) ? answer : nil
    }
  }
}
