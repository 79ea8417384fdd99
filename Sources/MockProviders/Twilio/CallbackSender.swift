import FoundationEssentials
import TocsinNetworking
import TocsinOutbound
import TocsinSupport

/// Signs and posts the mock's callbacks. Unless it is told where to forward them, it connects only to loopback.
final class CallbackSender: Sendable {
  private typealias Job = @Sendable () async -> Void

  /// Each job holds a thread while it waits for the server.
  private static let jobsAtOnce = 8
  /// The seconds that Twilio waits for the answer to a callback.
  private static let timeout = 15

  private let shared: MockTwilio.Shared
  private let queue: AsyncStream<Job>.Continuation
  private let worker: Task<Void, Never>

  init(shared: MockTwilio.Shared) {
    let jobs = AsyncStream.makeStream(of: Job.self)
    self.shared = shared
    queue = jobs.continuation
    worker = Task { await Self.run(jobs.stream) }
  }

  private static func run(_ jobs: AsyncStream<Job>) async {
    await withTaskGroup(of: Void.self) { group in
      var started = 0
      for await job in jobs where !Task.isCancelled {
        if started >= jobsAtOnce { await group.next() }
        group.addTask { await job() }
        started += 1
      }
    }
  }

  /// Queues callbacks that nobody waits for.
  func later(_ job: @escaping @Sendable (CallbackSender) async -> Void) {
    queue.yield { await job(self) }
  }

  func stop() async {
    queue.finish()
    worker.cancel()
    await worker.value
  }

  @discardableResult func post(_ fields: [String: String], to url: String) async -> MockTwilio.Callback {
    var form = fields
    form["AccountSid"] = MockTwilio.accountSID
    form["ApiVersion"] = TwilioRules.version
    var callback = MockTwilio.Callback(url: url, form: form)
    do {
      let answer = try await request(for: callback).send()
      callback.status = answer.status
      callback.answer = answer.body.text
    } catch {
      callback.answer = "\(error)"
    }
    shared.state.withLock { [callback] in $0.callbacks.add(callback, isAccepted: callback.isAccepted) }
    return callback
  }

  private func request(for callback: MockTwilio.Callback) throws -> Fetch {
    var fetch = Fetch(try destination(of: callback.url))
    fetch.method = "POST"
    fetch.timeout = Self.timeout
    fetch.body = formEncoded(callback.form.map { ($0.key, $0.value) }).bytes
    fetch.headers = [
      "content-type": "application/x-www-form-urlencoded",
      "x-twilio-signature": MockTwilio.signature(url: callback.url, form: callback.form),
    ]
    return fetch
  }

  /// The URL's path and query, at the server that is to get them.
  private func destination(of url: String) throws -> String {
    let forwardTo = shared.state.withLock { $0.forwardTo }
    let named = Endpoint(url).flatMap { $0.isLoopback ? $0 : nil }
    guard let parts = URLComponents(string: url), let server = forwardTo ?? named else {
      throw NetworkError("The mock calls back only on loopback. See --twilio-forward-to.")
    }
    let query = parts.percentEncodedQuery.map { "?\($0)" } ?? ""
    return "\(server)\(parts.percentEncodedPath)\(query)"
  }
}
