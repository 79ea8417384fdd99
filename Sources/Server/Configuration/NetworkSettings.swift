import TocsinFeatureKit
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// Where the server listens, and how it reaches others.
package struct NetworkSettings: Sendable {
  package struct TLSFiles: Sendable {
    let certificate: String
    /// Nil if the certificate's file holds the key too.
    let key: String?
  }

  private static let usualAddress = SocketAddress(.loopback, port: 8470)
  /// A proxy that only the environment names is not used for these, as with most programs.
  private static let loopbackHosts = ["localhost", "127.0.0.0/8", "::1"]

  package let listen: SocketAddress
  package let publicURL: String?
  package let tls: TLSFiles?
  let trustedProxies: [IPNetwork]
  let proxy: ProxyRule?
  let limits: ServerLimits

  init(_ root: Field, folder: Folder, environment: [String: String]) throws(Problem) {
    trustedProxies = try IPNetwork.list(root["trusted_proxies"])
    limits = try Self.limits(root["limits"])
    proxy = try Self.proxy(root, environment: environment)
    listen = try root["listen"].read(Self.address) ?? Self.usualAddress
    tls = try root["tls"].read { section throws(Problem) in
      try TLSFiles(certificate: folder.path(section.required("cert_file")), key: section["key_file"].read(folder.path))
    }
    guard tls != nil || listen.ip.isLoopback || !trustedProxies.isEmpty else {
      throw .invalid("`listen` is \(listen), where plain HTTP would expose every key. Set `tls`, or `trusted_proxies`.")
    }
    publicURL = try root["public_url"].read(Self.urlWithoutFinalSlash)
  }

  package var scheme: String { tls == nil ? "http" : "https" }

  /// The address that people use.
  package var url: String { publicURL ?? "\(scheme)://\(listen)" }

  private static func address(_ field: Field) throws(Problem) -> SocketAddress {
    let text = try field.string(limit: 100)
    guard let address = SocketAddress(text) else {
      throw field.refusal("must be an address and a port, such as 127.0.0.1:8470 or [::]:443.")
    }
    return address
  }

  private static func urlWithoutFinalSlash(_ field: Field) throws(Problem) -> String {
    let endpoint = try Endpoint(field)
    let path = endpoint.path.hasSuffix("/") ? String(endpoint.path.dropLast()) : endpoint.path
    return endpoint.description + path
  }

  private static func limits(_ section: Field?) throws(Problem) -> ServerLimits {
    var limits = ServerLimits()
    limits.connections = try section?["connections"]?.int(1...1_000_000) ?? limits.connections
    limits.headerBytes = try section?["header_bytes"]?.int(1024...65536) ?? limits.headerBytes
    limits.idleSeconds = try section?["idle_seconds"]?.double(1...3600) ?? limits.idleSeconds
    return limits
  }

  private static func proxy(_ root: Field, environment: [String: String]) throws(Problem) -> ProxyRule? {
    func variable(_ name: String) -> Field? {
      guard let value = (environment[name.lowercased()] ?? environment[name])?.nonEmpty else { return nil }
      return Field(value.json, at: name, isTextual: true)
    }
    guard let field = root["proxy"] ?? variable("HTTPS_PROXY") else { return nil }
    let text = try field.string(limit: 2000)
    guard let proxy = Endpoint(text.contains("://") ? text : "http://" + text), !proxy.isSecure else {
      throw field.refusal("must be an HTTP proxy, such as http://proxy.example.org:3128.")
    }
    let isFromEnvironment = root["proxy"] == nil
    let listed = root["no_proxy"] ?? (isFromEnvironment ? variable("NO_PROXY") : nil)
    var exceptions = try listed?.list(limit: 1000, mayBeEmpty: true).compactMap(\.json.string) ?? []
    if isFromEnvironment { exceptions += loopbackHosts }
    return ProxyRule(proxy: proxy, exceptions: exceptions)
  }
}

extension IPNetwork {
  static func list(_ field: Field?) throws(Problem) -> [IPNetwork] {
    guard let field else { return [] }
    return try field.list(limit: 1000, mayBeEmpty: true).map { item throws(Problem) in
      guard let network = IPNetwork(try item.string(limit: 60)) else {
        throw item.refusal("must be an address or a network, such as 10.8.0.0/16.")
      }
      return network
    }
  }
}
