import TocsinFormats
import TocsinMockProviders
import TocsinNetworking
import TocsinSupport

let smtpOptions = [
  Option("smtp-port", "PORT", "Also play a mail server on this port of 127.0.0.1. 0 is any free one"),
  Option("smtp-delay", "SECONDS", "Wait before each reply"),
  Option("smtp-data-delay", "SECONDS", "Wait this much longer before the reply to a letter's data"),
  Option("smtp-close-every", "N", "End each connection after so many letters"),
]

/// Returns nil if the options do not ask for a mock of a mail server.
func startSMTP(_ arguments: Arguments) throws -> MockSMTP? {
  guard let port = try arguments.port("smtp-port") else {
    try arguments.refuse(smtpOptions, because: "needs --smtp-port.")
    return nil
  }
  let behaviour = try MockSMTP.Behaviour(arguments.fields(MockSMTP.Behaviour.names, prefix: "smtp-"))
  let isQuiet = try arguments.has("quiet")

  let smtp = try MockSMTP(port: port)
  smtp.change { state in
    state.behaviour = behaviour
    if !isQuiet { state.observer = { letter in say(letter.json.description) } }
  }
  return smtp
}

func showSettings(for smtp: MockSMTP) {
  File.standardError.print(
    """
    A mock of a mail server listens on smtp://\(smtp.address). To point Tocsin at it:

    smtp: \(smtp.settings)

    """)
}
