import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// How Tocsin shows its secret to a provider's token endpoint (RFC 6749, section 2.3.1).
enum ClientAuthentication {
  case inForm(secret: String)
  case basic(secret: String)
  /// For a client that has no secret.
  case none

  /// The `error` with which a provider turns down the method or the secret.
  static let refusal = "invalid_client"

  /// The methods to try, in order. A provider can offer both and allow each client only one.
  static func methods(offeredIn discovery: JSON, secret: String?) -> [ClientAuthentication] {
    guard let secret else { return [.none] }
    let offered = discovery["token_endpoint_auth_methods_supported"]?.array?.compactMap(\.string) ?? []
    let offersOnlyBasic = offered.contains("client_secret_basic") && !offered.contains("client_secret_post")
    let methods: [ClientAuthentication] = [.inForm(secret: secret), .basic(secret: secret)]
    return offersOnlyBasic ? methods.reversed() : methods
  }

  func formFields(clientID: String) -> [(String, String)] {
    switch self {
    case .inForm(let secret): [("client_id", clientID), ("client_secret", secret)]
    case .none: [("client_id", clientID)]
    case .basic: []
    }
  }

  /// The value of `Authorization`.
  func header(clientID: String) -> String? {
    guard case .basic(let secret) = self else { return nil }
    return "Basic " + "\(percentEncoded(clientID)):\(percentEncoded(secret))".bytes.base64
  }
}
