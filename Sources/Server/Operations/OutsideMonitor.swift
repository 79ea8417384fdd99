import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinOutbound
import TocsinSupport

/// The section `heartbeat`: an address that Tocsin fetches while it is ready. A server that is down cannot say so, but a
/// monitor that misses these requests can.
final class OutsideMonitor: Sendable {
  private static let usualInterval = 60.0

  private let url: String
  /// Seconds.
  private let interval: Double
  private let fetcher: GuardedFetcher
  /// Why the last request failed, if it did.
  private let failure = Mutex<String?>(nil)

  init(_ section: Field, settings: Settings) throws(Problem) {
    let address = try section.required("url")
    url = try address.string(limit: 2000)
    guard Endpoint(url) != nil else { throw address.refusal("must be an http or https URL.") }
    interval = try section["interval"]?.double(1...86400) ?? Self.usualInterval
    fetcher = settings.fetcher
  }

  /// It leaves out the address, which usually holds a secret.
  var warning: Warning? {
    guard let reason = failure.withLock({ $0 }) else { return nil }
    return .gap("heartbeat_failing", "The monitor at `heartbeat.url` does not hear that Tocsin is up. \(reason)")
  }

  /// Runs until its task is cancelled.
  func report(while isReady: () async -> Bool, clock: any TimeSource, log: Log) async {
    while !Task.isCancelled {
      let start = clock.uptime
      if await isReady() {
        let reason = await fetch()
        let earlierReason = failure.withLock { exchange(&$0, with: reason) }
        if let reason, earlierReason == nil, !Task.isCancelled {
          log.warning("The heartbeat failed", ["error": reason])
        }
      }
      try? await clock.sleep(for: max(0, start + interval - clock.uptime))
    }
  }

  /// - Returns: What went wrong, or nil.
  private func fetch() async -> String? {
    do {
      let status = try await fetcher.get(url, from: url).status
      return (200..<300).contains(status) ? nil : "It answers with the status \(status)."
    } catch {
      return "\(error)".replacing(url, with: "the address")
    }
  }
}
