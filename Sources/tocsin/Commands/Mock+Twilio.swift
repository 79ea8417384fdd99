import TocsinFormats
import TocsinMockProviders
import TocsinNetworking
import TocsinSupport

let twilioOptions = [
  Option("twilio-port", "PORT", "Also play Twilio on this port of 127.0.0.1. 0 is any free one"),
  Option("twilio-reply-url", "URL", "Where replies to texts are posted"),
  Option("twilio-forward-to", "URL", "A server on loopback that gets every callback, whatever host its URL names"),
  Option("twilio-delay", "SECONDS", "Wait before each answer"),
  Option("twilio-answer", "CODE", "Refuse texts and calls with one of Twilio's error codes"),
  Option("twilio-answer-rate", "0-1", "The share that --twilio-answer refuses. Default: 1"),
  Option("twilio-report", "WORD", "What is reported of a text: delivered, undelivered or nothing. Default: delivered"),
  Option("twilio-callee", "WORD", "How each call ends: presses_1, listens, busy or absent. Default: it rings"),
]

/// Returns nil if the options do not ask for a mock of Twilio.
func startTwilio(_ arguments: Arguments) async throws -> MockTwilio? {
  guard let port = try arguments.port("twilio-port") else {
    try arguments.refuse(twilioOptions, because: "needs --twilio-port.")
    return nil
  }
  let behaviour = try MockTwilio.Behaviour(arguments.fields(MockTwilio.Behaviour.names, prefix: "twilio-"))
  let replyURL = arguments.text("twilio-reply-url")
  if let replyURL, Endpoint(replyURL) == nil {
    throw UsageError("--twilio-reply-url must be a URL, such as http://127.0.0.1:8470/hooks/twilio/sms.")
  }
  let forwardTo = try arguments.text("twilio-forward-to").map(serverOnLoopback)
  let isQuiet = try arguments.has("quiet")

  let twilio = try await MockTwilio(port: port)
  twilio.change { state in
    state.behaviour = behaviour
    state.replyURL = replyURL
    state.forwardTo = forwardTo
    if !isQuiet { state.observer = { order in say(order.json.description) } }
  }
  return twilio
}

private func serverOnLoopback(_ url: String) throws -> Endpoint {
  guard let server = Endpoint(url), server.isLoopback else {
    throw UsageError("--twilio-forward-to must be a URL on loopback, such as http://127.0.0.1:8470.")
  }
  return server
}

func showSettings(for twilio: MockTwilio) {
  File.standardError.print(
    """
    A mock of Twilio listens on http://\(twilio.address). To point Tocsin at it:

    sms: \(twilio.settings)
    voice: \(twilio.settings)

    """)
}
