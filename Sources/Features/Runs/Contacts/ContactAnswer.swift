import TocsinFeatureKit
import TocsinStore
import TocsinWording

/// What a runner is told of the contact of a run that is under way.
struct ContactAnswer: Encodable, Sendable {
  /// Nil if there is no contact, or the run is over.
  @Nullable var contactAgreed: Bool?
  /// What it means that they have not, in the runner's language.
  @Nullable var warning: String?

  init(of run: Run, for request: RequestContext, in transaction: AppTransaction) throws {
    let hasAgreed = run.state == .finished ? nil : try transaction.liveRuns.hasContactAgreed(to: run)
    let language = request.caller.signIn?.person.language ?? request.browserLanguage
    contactAgreed = hasAgreed
    warning = hasAgreed == false ? PhraseBook.runs.fill("run.contact_not_agreed", in: language) : nil
  }
}
