import FoundationEssentials
import TocsinCryptography
import TocsinFormats
import TocsinMockProviders
import TocsinNetworking
import TocsinSupport

let mockCommand = Command(
  name: "mock-apns",
  summary: "Run a strict stand-in for APNs, FCM, Web Push, Twilio and SMTP, and print what it gets as lines of JSON",
  options: [
    Option("listen", "ADDRESS", "Default: 127.0.0.1:8443"),
    Option("dir", "FOLDER", "Where its certificates and signing key are kept. Default: mock-apns"),
    Option("host", "NAME", "A further name for its certificate. May be repeated"),
    Option("key", "FILE", "Also take tokens signed by this .p8 or public key"),
    Option("key-id", "ID", "The id of --key"),
    Option("team-id", "ID", "The team of --key"),
    Option("client-ca", "FILE", "Also take client certificates from this authority"),
    Option("topic", "BUNDLE_ID", "Refuse every other topic"),
    Option("quiet", nil, "Do not print what it gets"),
    Option("delay", "SECONDS", "Wait before each answer"),
    Option("streams", "N", "The stream limit. Default: 1000"),
    Option("goaway-every", "N", "End each connection after so many pushes"),
    Option("answer", "REASON", "Refuse pushes with one of a provider's reasons"),
    Option("retry-after", "SECONDS", "What a 429 or a 503 of FCM or Web Push asks for"),
    Option("answer-rate", "0-1", "The share that --answer refuses. Default: 1"),
    Option("ignore-rate", "0-1", "The share that is never answered"),
    Option("reset-rate", "0-1", "The share whose stream is reset"),
  ] + twilioOptions + smtpOptions,
  action: runMock)

private func runMock(_ arguments: Arguments) async throws {
  let signals = try await watchSignals()
  let behaviour = try Behaviour(arguments.fields(Behaviour.names))
  guard let address = SocketAddress(arguments.text("listen") ?? "127.0.0.1:8443") else {
    throw UsageError("--listen must be an address and a port, such as 127.0.0.1:8443.")
  }
  let folder = URL(filePath: arguments.text("dir") ?? "mock-apns").absoluteURL.standardized.path
  let furtherHosts = arguments.values["host"] ?? []
  let credentials = try MockCredentials(in: folder, hosts: furtherHosts + [address.ip.description])
  var rules = AppleRules(signers: [credentials.signer], topic: arguments.text("topic"))
  if let signer = try furtherSigner(from: arguments) { rules.signers.insert(signer, at: 0) }
  let tls = try credentials.tls(alsoTrusting: clientAuthorities(from: arguments))
  let mock = try await MockAPNs(listeningOn: address, tls: tls, rules: rules)

  let twilio = try await startTwilio(arguments)
  let smtp = try startSMTP(arguments)
  let companions = ([twilio, smtp] as [(any CompanionMock)?]).compactMap { $0 }

  let isQuiet = try arguments.has("quiet")
  await mock.change { state in
    state.behaviour = behaviour
    state.companions = companions
    if !isQuiet { state.observer = { push in say(push.json.description) } }
  }
  if let twilio { showSettings(for: twilio) }
  if let smtp { showSettings(for: smtp) }
  try await showSettings(for: mock, credentials: credentials, topic: rules.topic ?? "org.example.app")
  for await _ in signals { break }
  await mock.stop()
  for companion in companions { await companion.stop() }
}

private func furtherSigner(from arguments: Arguments) throws -> AppleRules.Signer? {
  guard let file = arguments.text("key") else { return nil }
  guard let teamID = arguments.text("team-id"), let keyID = arguments.text("key-id") else {
    throw UsageError("--key needs --key-id and --team-id.")
  }
  return AppleRules.Signer(teamID: teamID, keyID: keyID, key: try .verifying(File.contents(of: file), name: file))
}

private func clientAuthorities(from arguments: Arguments) throws -> [Certificate] {
  guard let file = arguments.text("client-ca") else { return [] }
  return try Certificate.all(in: File.contents(of: file), name: file)
}

/// The settings go to standard error, since standard output is for the pushes.
private func showSettings(for mock: MockAPNs, credentials: MockCredentials, topic: String) async throws {
  let apns = credentials.settings(for: mock.address, topic: topic).members ?? []
  let apnsLines = apns.map { "      \($0.name): \($0.value)" }
  let fcm = try await credentials.fcmSettings(for: mock)
  let webPush = try credentials.webPushSettings(for: mock.address)
  File.standardError.print(
    """
    A mock of APNs, FCM and Web Push listens on https://\(mock.address). To point an app of Tocsin at it:

        apns:
    \(apnsLines.joined(separator: "\n"))
        fcm: \(fcm)
        webpush: \(webPush)

    What it received: curl --cacert \(credentials.caFile) https://\(mock.address)/mock/pushes
    """)
}
