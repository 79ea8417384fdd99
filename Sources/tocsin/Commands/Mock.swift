import FoundationEssentials
import TocsinCryptography
import TocsinFormats
import TocsinMockProviders
import TocsinNetworking
import TocsinSupport

let mockCommand = Command(
  name: "mock-apns", summary: "Run a strict stand-in for APNs, FCM and Web Push, and print each push as a line of JSON",
  options: [
    Option("listen", "ADDRESS", "Default: 127.0.0.1:8443"),
    Option("dir", "FOLDER", "Where its certificates and signing key are kept. Default: mock-apns"),
    Option("host", "NAME", "A further name for its certificate. May be repeated"),
    Option("key", "FILE", "Also take tokens signed by this .p8 or public key"),
    Option("key-id", "ID", "The id of --key"),
    Option("team-id", "ID", "The team of --key"),
    Option("client-ca", "FILE", "Also take client certificates from this authority"),
    Option("topic", "BUNDLE_ID", "Refuse every other topic"), Option("quiet", nil, "Do not print the pushes"),
    Option("delay", "SECONDS", "Wait before each answer"), Option("streams", "N", "The stream limit. Default: 1000"),
    Option("goaway-every", "N", "End each connection after so many pushes"),
    Option("answer", "REASON", "Refuse pushes with one of a provider's reasons"),
    Option("retry-after", "SECONDS", "What a 429 or a 503 of FCM or Web Push asks for"),
    Option("answer-rate", "0-1", "The share that --answer refuses. Default: 1"),
    Option("ignore-rate", "0-1", "The share that is never answered"),
    Option("reset-rate", "0-1", "The share whose stream is reset"),
  ]
) { arguments in
  let signals = try await watchSignals()
  let chosen = Behaviour.names.compactMap { name in
    arguments.text(name.replacing("_", with: "-")).map { JSON.Member(name, $0.json) }
  }
  let behaviour = try Behaviour(Field(.object(chosen), isTextual: true))
  guard let address = SocketAddress(arguments.text("listen") ?? "127.0.0.1:8443") else {
    throw UsageError("--listen must be an address and a port, such as 127.0.0.1:8443.")
  }
  let folder = URL(filePath: arguments.text("dir") ?? "mock-apns").absoluteURL.standardized.path
  let credentials = try MockCredentials(in: folder, hosts: (arguments.values["host"] ?? []) + [address.ip.description])
  var rules = AppleRules(signers: [credentials.signer], topic: arguments.text("topic"))
  if let file = arguments.text("key") {
    guard let team = arguments.text("team-id"), let id = arguments.text("key-id") else {
      throw UsageError("--key needs --key-id and --team-id.")
    }
    rules.signers.insert(
      AppleRules.Signer(teamID: team, keyID: id, key: try .verifying(File.contents(of: file), name: file)), at: 0)
  }
  let others = try arguments.text("client-ca").map { try Certificate.all(in: File.contents(of: $0), name: $0) } ?? []
  let mock = try await MockAPNs(listeningOn: address, tls: credentials.tls(alsoTrusting: others), rules: rules)
  let isQuiet = try arguments.has("quiet")
  await mock.change { state in
    state.behaviour = behaviour
    if !isQuiet { state.observer = { say($0.json.description) } }
  }
  let settings = credentials.settings(for: mock.address, topic: rules.topic ?? "org.example.app").members ?? []
  let (fcm, webpush) = try await (credentials.fcmSettings(for: mock), credentials.webPushSettings(for: mock.address))
  File.standardError.print(
    """
    A mock of APNs, FCM and Web Push listens on https://\(mock.address). To point an app of Tocsin at it:

        apns:
    \(settings.map { "      \($0.name): \($0.value)" }.joined(separator: "\n"))
        fcm: \(fcm)
        webpush: \(webpush)

    What it received: curl --cacert \(credentials.caFile) https://\(mock.address)/mock/pushes
    """)
  for await _ in signals { break }
  await mock.stop()
}
