/// What an SMTP server is told about a message, apart from the message itself.
struct MailEnvelope {
  struct Login {
    let name: String
    let password: String
  }

  let sender: String
  let recipient: String
  let login: Login?
  let needsTLS: Bool
}
