import Foundation
import FoundationNetworking
import Synchronization
import Testing
import TocsinClient

let environment = ProcessInfo.processInfo.environment
let server = URL(string: environment["TOCSIN_URL"] ?? "") ?? URL(filePath: "/")
let adminKey = environment["TOCSIN_KEY"] ?? ""
let publisher = Publisher(server: server, key: adminKey)
let campus = Fix(lat: 40.3325, lon: -3.766, accuracy: 5)

func until(_ condition: () async throws -> Bool) async throws {
  let deadline = ContinuousClock.now + .seconds(120)
  while try await !condition() {
    try #require(ContinuousClock.now < deadline, "It never happened")
    try await Task.sleep(for: .milliseconds(50))
  }
}

/// Calls a route that the client does not cover.
@discardableResult func call(_ route: String, _ body: JSONValue? = nil, as key: String = adminKey) async throws
  -> [String: Any]
{
  let words = route.split(separator: " ").map(String.init)
  var request = URLRequest(url: try #require(URL(string: server.absoluteString + words[1])))
  request.httpMethod = words[0]
  request.httpBody = try body.map(JSONEncoder().encode)
  request.setValue("Bearer \(key)", forHTTPHeaderField: "Authorization")
  let (answer, response) = try await URLSession.shared.data(for: request)
  try #require((response as? HTTPURLResponse)?.statusCode ?? 500 < 300, "\(String(decoding: answer, as: UTF8.self))")
  return (try? JSONSerialization.jsonObject(with: answer) as? [String: Any]) ?? [:]
}

/// Makes an account.
func newPerson() async throws -> Credentials {
  let email = "\(UUID().uuidString.lowercased())@example.org"
  try await call("POST /v1/people", ["name": "Resident", "email": "\(email)", "password": "correct horse battery"])
  return .password("correct horse battery", email: email)
}

/// A phone whose network can fail, and whose app can be started again.
final class Phone: Sendable {
  let folder = FileManager.default.temporaryDirectory.appending(path: UUID().uuidString)
  let lateOutcomes = Mutex<[LateOutcome]>([])
  private let tokens = Mutex<[Data]>([])
  private let name = UUID().uuidString

  deinit { try? FileManager.default.removeItem(at: folder) }

  var network: Network.State {
    get { Network.states.withLock { $0[name] } ?? .working }
    set { Network.states.withLock { $0[name] = newValue } }
  }

  var session: URLSession {
    let configuration = URLSessionConfiguration.ephemeral
    configuration.protocolClasses = [Network.self] + (configuration.protocolClasses ?? [])
    return URLSession(configuration: configuration)
  }

  /// The server's address, with this phone's name as its user.
  var address: URL { URL(string: server.absoluteString.replacing("//", with: "//\(name)@")) ?? server }

  func launch() -> DeviceClient {
    DeviceClient(server: address, folder: folder, session: session) { [weak self] outcome in
      self?.lateOutcomes.withLock { $0.append(outcome) }
    }
  }

  /// Launches the app, and registers with a new token.
  func registered() async throws -> DeviceClient {
    let app = launch()
    try #require(await app.register(newToken()).isSent)
    return app
  }

  func newToken() -> PushToken {
    let token = Data((0..<32).map { _ in UInt8.random(in: 0...255) })
    tokens.withLock { $0.append(token) }
    return .apns(token, environment: .production)
  }

  /// The payloads that the mock has taken for the newest token.
  func pushes() throws -> [[String: Any]] {
    let token = tokens.withLock { $0.last }?.map { String(format: "%02x", $0) }.joined()
    let lines = try String(contentsOfFile: environment["MOCK_PUSHES"] ?? "", encoding: .utf8).split(separator: "\n")
    let pushes = lines.compactMap { try? JSONSerialization.jsonObject(with: Data($0.utf8)) as? [String: Any] }
    return pushes.filter { $0["token"] as? String == token }.compactMap { $0["payload"] as? [String: Any] }
  }

  /// Publishes an alert, and waits for its push.
  func receive(_ alert: NewAlert) async throws -> PushStamp {
    let id = try await publisher.publish(alert).id
    func stamp() throws -> PushStamp? { try pushes().compactMap { PushStamp(userInfo: $0) }.first { $0.id == id } }
    try await until { try stamp() != nil }
    return try #require(try stamp())
  }
}

/// Takes the requests of a phone whose network is not working.
final class Network: URLProtocol {
  enum State: Sendable {
    case working, down
    /// No request is ever answered.
    case stalled
    /// Each request gets a page that asks for a login.
    case captive
    /// The next request reaches the server, and its answer is lost.
    case losingAnswer
  }

  static let states = Mutex<[String: State]>([:])

  private static func state(of request: URLRequest) -> State {
    states.withLock { $0[request.url?.user ?? ""] } ?? .working
  }

  override class func canInit(with request: URLRequest) -> Bool { state(of: request) != .working }
  override class func canonicalRequest(for request: URLRequest) -> URLRequest { request }
  override func stopLoading() {}

  override func startLoading() {
    guard Self.state(of: request) != .stalled else { return }
    if Self.state(of: request) == .captive, let url = request.url,
      let page = HTTPURLResponse(url: url, statusCode: 200, httpVersion: nil, headerFields: nil)
    {
      client?.urlProtocol(self, didReceive: page, cacheStoragePolicy: .notAllowed)
      client?.urlProtocol(self, didLoad: Data("<h1>Log in</h1>".utf8))
      client?.urlProtocolDidFinishLoading(self)
      return
    }
    if Self.state(of: request) == .losingAnswer {
      Self.states.withLock { $0[request.url?.user ?? ""] = .working }
      nonisolated(unsafe) let loader = self
      Task { [request] in
        _ = try? await URLSession.shared.data(for: request)
        loader.client?.urlProtocol(loader, didFailWithError: URLError(.networkConnectionLost))
      }
      return
    }
    client?.urlProtocol(self, didFailWithError: URLError(.networkConnectionLost))
  }
}
