import TocsinFormats
import TocsinSupport

extension MockSMTP {
  package enum Refusal: String, CaseIterable, Sendable {
    case permanent
    case temporary
  }

  /// How the mock misbehaves. By default it does not.
  package struct Behaviour: Sendable {
    /// The names of the fields that `init(_:)` reads.
    package static let names = ["delay", "data_delay", "close_every", "recipients"]

    /// The seconds before each reply.
    package var delay = 0.0
    /// The further seconds before the reply to the end of a letter's data.
    package var dataDelay = 0.0
    /// The number of letters after which each connection is closed.
    package var closeEvery: Int?
    /// How each of these addresses is refused. They are in lower case.
    package var recipients: [String: Refusal] = [:]

    package init() {}

    package init(_ fields: Field) throws(Problem) {
      try fields.only(Self.names)
      delay = try fields["delay"]?.double(0...600) ?? delay
      dataDelay = try fields["data_delay"]?.double(0...600) ?? dataDelay
      closeEvery = try fields["close_every"]?.int(1...1_000_000_000)
      for entry in try fields["recipients"]?.entries(limit: 10_000) ?? [] {
        recipients[entry.name.lowercased()] = try entry.field.choice(Refusal.self)
      }
    }
  }
}
