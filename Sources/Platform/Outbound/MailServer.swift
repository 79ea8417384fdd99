import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// The configuration's `smtp` section, and the way to send through that server.
package struct MailServer: Sendable {
  /// The server works, and did not take one message.
  package struct Refusal: Error, CustomStringConvertible {
    private static let signInRequired = 530

    package let description: String
    /// The server's reply, such as 550.
    let code: Int

    /// Whether no later try can succeed. A demand to sign in is about the set-up, which the operator can mend.
    package var isPermanent: Bool { (500..<600).contains(code) && code != Self.signInRequired }
  }

  /// The seconds that sending one message may take.
  package static let timeout = 30
  /// The longest URL, user name or password that the configuration may give.
  private static let settingLimit = 500

  private let url: String
  private let sender: String
  private let login: MailEnvelope.Login?
  private let caFile: String?
  private let isLoopback: Bool
  private let connections = KeptConnections()

  /// `path` reads a field that names a file.
  package init(_ field: Field, path: (Field) throws(Problem) -> String) throws(Problem) {
    let urlField = try field.required("url")
    url = try urlField.string(limit: Self.settingLimit)
    guard let endpoint = Self.endpoint(of: url) else {
      throw urlField.refusal("must be such as smtp://mail.example.org:587 or smtps://mail.example.org.")
    }
    isLoopback = endpoint.isLoopback
    sender = try emailAddress(field.required("from"))
    caFile = try field["ca_file"].read(path)
    login = try Self.login(in: field)
  }

  /// `Endpoint` reads only `http` and `https`, so those stand in for `smtp` and `smtps`.
  private static func endpoint(of url: String) -> Endpoint? {
    guard url.hasPrefix("smtp") else { return nil }
    return Endpoint("http\(url.dropFirst("smtp".count))")
  }

  private static func login(in section: Field) throws(Problem) -> MailEnvelope.Login? {
    guard let nameField = section["username"] else { return nil }
    let name = try nameField.string(limit: settingLimit)
    let password = try section.required("password").string(limit: settingLimit)
    return MailEnvelope.Login(name: name, password: password)
  }

  /// Sends one message, whose `id` stays the same on every try.
  package func send(to recipient: String, subject: String, text: String, id: String, at now: Instant) async throws {
    let message = MailMessage(sender: sender, recipient: recipient, subject: subject, text: text, id: id, date: now)
    var fetch = request(to: recipient)
    fetch.body = message.bytes
    fetch.connections = connections
    _ = try await fetch.send()
  }

  /// Connects and signs in, and sends nothing.
  package func tryConnection() async throws {
    _ = try await request(to: nil).send()
  }

  /// TLS is demanded, except on loopback with no `ca_file`.
  private func request(to recipient: String?) -> Fetch {
    let needsTLS = !isLoopback || caFile != nil
    var fetch = Fetch(url)
    fetch.envelope = MailEnvelope(sender: sender, recipient: recipient, login: login, needsTLS: needsTLS)
    fetch.caFile = caFile
    fetch.timeout = Self.timeout
    return fetch
  }
}
