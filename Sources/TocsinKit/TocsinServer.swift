import TocsinFeatureKit
import TocsinFormats
import TocsinNetworking
import TocsinServing
import TocsinSupport

/// A whole Tocsin server inside another program, which talks to it over HTTP like any other client.
///
/// This is all of the server's public Swift API. The server installs no handlers for signals, and logs to standard error.
public final class TocsinServer: Sendable {
  /// The release, such as `0.1.0`.
  public static var version: String { Release.version }

  /// Where it listens, such as `http://127.0.0.1:8470`.
  public let url: String
  private let gateway: Gateway
  private let load: @Sendable () throws -> Configuration

  /// Returns once it serves. The description of an error names the setting or the file at fault.
  /// - Parameter environment: `TOCSIN_*` variables to lay over the file.
  public init(configurationFile: String, environment: [String: String] = [:]) async throws {
    load = { try Configuration(file: configurationFile, environment: environment) }
    let configuration = try load()
    gateway = try await Gateway(configuration, log: Log(level: configuration.logLevel))
    url = "\(configuration.network.scheme)://\(gateway.address)"
  }

  /// Reads the keys and certificates again. If one is wrong, nothing changes.
  public func reload() async throws { try await gateway.reload(load()) }

  /// Finishes the requests and pushes at hand, records them, and closes. Call it once.
  public func stop() async { await gateway.stop() }
}
