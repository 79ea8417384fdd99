/// All that an installation remembers of itself. Later releases must still read this form.
struct DeviceRecord: Codable, Sendable {
  struct Credential: Codable, Equatable, Sendable {
    let id: DeviceID
    let secret: String
  }

  struct SignIn: Codable, Sendable {
    let token: String
    let person: Person
  }

  /// What a registration says.
  struct Address: Codable, Equatable, Sendable {
    let token: PushToken
    let language: String?
  }

  var credential: Credential?
  var address: Address?
  /// Whether the server has yet to hear of `address`.
  var owesRegistration = false
  /// Whether the server has a new device for this installation, which still lacks its topics or its person.
  var owesRestoring = false
  var topics: [String]?
  var signIn: SignIn?

  var owesAnything: Bool { owesRegistration || owesRestoring }
}
