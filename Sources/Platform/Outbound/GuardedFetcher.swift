import FoundationEssentials
import TocsinNetworking
import TocsinSupport

/// Fetches what strangers link to. A link or a redirect may lead to a public address, or to the host and port of the
/// page that the operator chose, and to nothing else.
package struct GuardedFetcher: Sendable {
  private static let redirectLimit = 5
  private static let redirectStatuses = [301, 302, 303, 307, 308]

  package var userAgent: String
  package var proxy: ProxyRule?
  package var caFile: String?

  package init(userAgent: String, proxy: ProxyRule?) {
    self.userAgent = userAgent
    self.proxy = proxy
  }

  /// `link` may be relative to `home`. A link that is not allowed throws a `Problem`, and a failure a `NetworkError`.
  package func get(_ link: String, from home: String?, headers: Headers = [:]) async throws -> Fetch.Answer {
    let trustedHost = home.flatMap(Endpoint.init)?.hostAndPort
    var link = link
    var base = home.flatMap { URL(string: $0) }

    for _ in 0...Self.redirectLimit {
      guard let url = URL(string: link, relativeTo: base)?.absoluteURL, let target = Endpoint(url.absoluteString) else {
        throw Problem.forbidden("\(link.quoted) is not an http or https URL.")
      }
      var fetch = Fetch(url.absoluteString)
      fetch.headers = headers
      fetch.headers.add("user-agent", userAgent)
      fetch.proxy = proxy?.proxy(for: target)
      fetch.caFile = caFile
      if target.hostAndPort != trustedHost {
        fetch.pin = try await Self.publicAddresses(of: target, isProxied: fetch.proxy != nil)
      }

      let answer = try await fetch.send()
      guard Self.redirectStatuses.contains(answer.status), let location = answer.headers["location"] else {
        return answer
      }
      link = location
      base = url
    }
    throw NetworkError("It redirects more than \(Self.redirectLimit) times")
  }

  /// Looks `target` up, and throws unless all its addresses are public. Pin the request to the result, so that a second
  /// look-up cannot say something else.
  package static func publicAddresses(of target: Endpoint, isProxied: Bool) async throws -> [SocketAddress] {
    let addresses: [SocketAddress]
    do {
      addresses = try await blocking { try systemResolver(target.host, target.port) }
    } catch {
      // Behind a proxy there may be no DNS, and the proxy decides.
      guard isProxied else { throw error }
      return []
    }
    guard addresses.allSatisfy(\.ip.isPublic) else {
      throw Problem.forbidden("\(target.hostAndPort) is a private address.")
    }
    return addresses
  }
}
