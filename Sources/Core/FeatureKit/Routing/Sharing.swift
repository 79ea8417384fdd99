import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore

/// How the answer of a public route is shared: it is built once, and given to everyone who asks for the same thing.
///
/// The route's handler runs without any credential to build it. Only a 200 is kept. After any other answer, a caller
/// who has a credential gets a turn of their own with the handler.
package struct Sharing: Sendable {
  /// What the answer is built from, in a form that is cheap to read and that changes whenever the answer would.
  package typealias Edition = any Equatable & Sendable

  package enum Source: Sendable {
    /// The answer never changes while the server runs.
    case fixed
    /// The answer is built again when this reads another edition.
    case stored(@Sendable (RequestContext, AppTransaction) throws -> Edition)
    /// Nothing is cheaper than the answer itself, so it is built again a few times a second.
    case unknown
  }

  package let source: Source
  private let parameters: [String]
  private let variesByLanguage: Bool
  private let ignoresOtherParameters: Bool

  /// - Parameters:
  ///   - parameters: Those of the query that the answer depends on.
  ///   - byLanguage: Whether it depends on the browser's language.
  ///   - ignoringOthers: False if further parameters mean something. A request that has one gets an answer of its own.
  package init(_ source: Source, by parameters: [String] = [], byLanguage: Bool = false, ignoringOthers: Bool = true) {
    self.source = source
    self.parameters = parameters
    variesByLanguage = byLanguage
    ignoresOtherParameters = ignoringOthers
  }

  /// The request's headers that the answer depends on, for `Vary`.
  package var variesBy: String? { variesByLanguage ? "accept-language" : nil }

  /// Requests with the same key get the same answer. Nil if this one is not to be shared.
  package func key(of head: RequestHead) -> String? {
    var key = head.path
    guard let query = try? head.query(), let given = query.json.members else { return nil }
    guard ignoresOtherParameters || given.allSatisfy({ parameters.contains($0.name) }) else { return nil }
    for member in given where parameters.contains(member.name) {
      // The value is quoted, so that no request can spell the key of another.
      key += "\n\(member.name)=\(member.value)"
    }
    if variesByLanguage, let language = head.browserLanguage { key += "\n" + language }
    return key
  }
}

extension Sharing.Source {
  /// The ten alerts of the public feed.
  package static var feed: Self {
    .stored { _, transaction in try transaction.alerts.feedEditions() }
  }

  /// The alert that `{id}` names.
  package static var namedAlert: Self {
    .stored { request, transaction in
      let id = request.parameters["id"].flatMap { request.ids.parse($0, as: Alert.self) }
      return try id.flatMap(transaction.alerts.edition)
    }
  }
}
