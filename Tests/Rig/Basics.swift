@_exported import API
@_exported import Alerts
@_exported import Delivery
import FoundationEssentials
@_exported import People
@_exported import Providers
@_exported import Server
@_exported import Testing
@_exported import TocsinCryptography
@_exported import TocsinDatabase
@_exported import TocsinFormats
@_exported import TocsinMockProviders
@_exported import TocsinNetworking
@_exported import TocsinOutbound
@_exported import TocsinSupport

let projectRoot = URL(filePath: #filePath).deletingLastPathComponent().appending(path: "../..").standardized.path

func text(ofFile path: String) throws -> String { try File.contents(of: path, limit: 1 << 30).text }

func files(under folder: String) throws -> [String] {
  try FileManager.default.subpathsOfDirectory(atPath: folder).filter { $0.contains(".") }.sorted()
}

/// JSON from YAML's flow style, which needs fewer quotes.
func json(_ text: String) throws -> JSON { try YAML.parse(text.bytes, typed: true) }

/// A made-up APNs token.
func token(_ number: Int) -> String { "ab" + number.padded(to: 62) }

extension JSON: ExpressibleByStringLiteral, ExpressibleByIntegerLiteral, ExpressibleByBooleanLiteral,
  ExpressibleByArrayLiteral
{
  package init(stringLiteral value: String) { self = .string(value) }
  package init(integerLiteral value: Int64) { self = .int(value) }
  package init(booleanLiteral value: Bool) { self = .bool(value) }
  package init(arrayLiteral values: JSON...) { self = .array(values) }

  /// The value at a path such as `items.0.id`, or null. `items.*.id` gives that of every item.
  func at(_ path: String) -> JSON {
    guard !path.isEmpty else { return self }
    let (step, rest) = path.cut(at: ".") ?? (path, "")
    if step == "*" { return .array(array?.map { $0.at(rest) } ?? []) }
    return (Int(step).flatMap { array?.dropFirst($0).first } ?? self[step] ?? .null).at(rest)
  }

  var text: String { string ?? "" }

  func merging(_ other: JSON) -> JSON {
    guard members != nil, let additions = other.members else { return other }
    var result = self
    for member in additions { result[member.name] = (self[member.name] ?? .null).merging(member.value) }
    return result
  }
}

/// A value that closures on other threads may change.
final class Shared<Value: Sendable>: Sendable {
  private let stored: Mutex<Value>

  init(_ value: Value) { stored = Mutex(value) }

  var value: Value { stored.withLock { $0 } }

  @discardableResult func change<Output: Sendable>(_ body: (inout Value) -> Output) -> Output {
    stored.withLock { body(&$0) }
  }
}

/// The machine's clock plus what a test adds. A frozen one moves only by that.
final class TestClock: TimeSource {
  private let offsets = Shared((wall: 0.0, uptime: 0.0))
  private let isFrozen: Bool

  init(isFrozen: Bool = false) { self.isFrozen = isFrozen }

  var now: Instant { (isFrozen ? Instant(milliseconds: 1_800_000_000_000) : SystemClock().now) + offsets.value.wall }
  var uptime: Double { (isFrozen ? 1000 : SystemClock().uptime) + offsets.value.uptime }

  /// Ends early when the test moves either clock past its end.
  func sleep(for seconds: Double) async throws {
    let wallEnd = now + seconds
    let uptimeEnd = uptime + seconds
    while now < wallEnd, uptime < uptimeEnd {
      try await Task.sleep(for: .seconds(min(seconds, 0.01)))
    }
  }

  func advance(by seconds: Double) { offsets.change { $0 = ($0.wall + seconds, $0.uptime + seconds) } }

  /// Sets only the wall clock, so that no connection times out.
  func jump(by seconds: Double) { offsets.change { $0.wall += seconds } }
}

/// Waits until `condition` holds. With `hurrying`, that clock runs about twenty times as fast meanwhile.
func until(
  hurrying clock: TestClock? = nil, sourceLocation: SourceLocation = #_sourceLocation,
  _ condition: () async throws -> Bool
) async throws {
  let deadline = SystemClock().uptime + 90
  while try await !condition() {
    try #require(SystemClock().uptime < deadline, "It never happened", sourceLocation: sourceLocation)
    try await Task.sleep(for: .milliseconds(10))
    clock?.advance(by: 0.2)
  }
}

/// What `body` throws, in words.
func complaint(of body: () throws -> some Any) -> String {
  do { _ = try body() } catch { return "\(error)" }
  return "nothing was thrown"
}

/// A temporary folder that goes with its last reference.
final class Scratch: Sendable {
  let path = FileManager.default.temporaryDirectory.appending(path: "tocsin-test-\(Bytes.random(8).hex)").path

  init() throws { try FileManager.default.createDirectory(atPath: path, withIntermediateDirectories: true) }

  deinit { try? FileManager.default.removeItem(atPath: path) }

  @discardableResult func write(_ name: String, _ bytes: Bytes) throws -> String {
    try File(writing: "\(path)/\(name)").write(bytes)
    return "\(path)/\(name)"
  }
}

let postgresURL = ProcessInfo.processInfo.environment["TEST_POSTGRES_URL"]

/// The stores that a test body runs on. `make test` always provides PostgreSQL.
let dialects: [Dialect] = postgresURL == nil ? [.sqlite] : [.sqlite, .postgres]

extension Dialect {
  /// An empty database: a file in `scratch`, or a schema of its own.
  func fresh(in scratch: Scratch) throws -> DatabaseLocation {
    guard self == .postgres else { return .sqlite(path: scratch.path + "/tocsin.db") }
    let (url, schema) = (try #require(postgresURL), "test_" + Bytes.random(8).hex)
    _ = try Session(.postgres(url: url)).transaction { try $0.run(SQL(stringLiteral: "CREATE SCHEMA \(schema)")) }
    return .postgres(url: "\(url)?options=-csearch_path%3D\(schema)")
  }
}

extension DatabaseLocation {
  var setting: String {
    switch self {
    case .sqlite(let text), .postgres(let text): text
    }
  }
}
