/// Passes connections on to one address: a firewall that can forget them, or an HTTP proxy that can fail.
final class Relay: Sendable {
  enum Mode { case direct, proxy, refusingProxy, hangingProxy }

  let mode: Shared<Mode>
  /// The CONNECT requests that it got.
  let requests = Shared<[String]>([])
  private let listener: Wire
  private let wires = Shared<[Wire]>([])
  /// It rises each time that the connections are forgotten.
  private let epoch = Shared(0)

  init(to target: SocketAddress, _ mode: Mode) throws {
    self.mode = Shared(mode)
    listener = try Wire(listens: true)
    _ = try SystemThread(name: "relay") { [self] in
      while let client = listener.accept() {
        wires.change { $0.append(client) }
        _ = try? SystemThread(name: "relay") { [self] in try? serve(client, target: target) }
      }
    }
  }

  var address: SocketAddress { listener.address }

  /// The open connections stay open and carry nothing more.
  func forgetConnections() { epoch.change { $0 += 1 } }

  func stop() { for wire in wires.value + [listener] { wire.end() } }

  private func serve(_ client: Wire, target: SocketAddress) throws {
    let mode = mode.value
    if mode != .direct {
      let request = client.receive().text
      requests.change { $0.append(request) }
      if mode != .hangingProxy { client.send("HTTP/1.1 \(mode == .proxy ? "200 OK" : "503 Down")\r\n\r\n".bytes) }
      guard mode == .proxy else { return }
    }
    let server = try Wire(to: target)
    let firstEpoch = epoch.value
    wires.change { $0.append(server) }
    for (source, sink) in [(client, server), (server, client)] {
      _ = try SystemThread(name: "relay") { [epoch] in
        while case let bytes = source.receive(), !bytes.isEmpty {
          if epoch.value == firstEpoch { sink.send(bytes) }
        }
        if epoch.value == firstEpoch { sink.end() }
      }
    }
  }
}
