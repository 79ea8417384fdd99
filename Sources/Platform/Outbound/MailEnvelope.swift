/// What an SMTP server is told about a message, apart from the message itself.
struct MailEnvelope {
  struct Login {
    let name: String
    let password: String
  }

  let sender: String
  /// Nil only greets the server and signs in.
  let recipient: String?
  let login: Login?
  let needsTLS: Bool
}
