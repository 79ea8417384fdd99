import TocsinSupport

/// Header fields with lower-case names, in order.
package struct Headers: Sendable, Equatable, ExpressibleByDictionaryLiteral {
  package struct Entry: Sendable, Equatable {
    package let name: String, value: String
  }

  package private(set) var entries: [Entry]

  package init(dictionaryLiteral elements: (String, String)...) { entries = elements.map(Entry.init) }

  /// The first value.
  package subscript(name: String) -> String? { entries.first { $0.name == name }?.value }

  package func all(_ name: String) -> [String] { entries.filter { $0.name == name }.map(\.value) }

  package mutating func add(_ name: String, _ value: String) { entries.append(Entry(name: name, value: value)) }

  /// Without the characters by which a value could start a header of its own.
  package var sanitized: [Entry] {
    entries.map { entry in
      entry.value.utf8.contains { $0 < 32 }
        ? Entry(name: entry.name, value: entry.value.utf8.filter { $0 >= 32 }.text) : entry
    }
  }
}

/// A request before its body.
package struct RequestHead: Sendable, Equatable {
  package var method = ""
  /// The path and query, still percent-encoded.
  package var target = ""
  package var headers: Headers = [:]

  var expectsContinue: Bool { headers["expect"]?.lowercased() == "100-continue" }
}

/// One client's connection, in either version of HTTP.
protocol ServerConnection: AnyObject {
  /// Whether a handler has all that it needs of a request, and the client only waits for it.
  var isWorking: Bool { get }
  func sendContinue(for exchange: Exchange)
  /// `length` is nil when the body is streamed.
  func sendHead(for exchange: Exchange, status: Int, headers: Headers, length: Int?)
  func sendBody(for exchange: Exchange, _ bytes: Bytes, isLast: Bool)
  func bodyWasUsed(by exchange: Exchange, count: Int)
  func abort(_ exchange: Exchange)
  /// Finishes the requests at hand, then closes.
  func drain()
  func close()
  func tick(at now: Double)
}

/// One request and its answer. It lives on the server's loop.
package final class Exchange {
  package let head: RequestHead
  package let peer: IPAddress
  /// Called with each piece of the request's body. The client may send only so much until `used` is called.
  package var onBody: ((_ bytes: Bytes, _ isLast: Bool) -> Void)?
  /// Called if the client goes away before the answer is complete.
  package var onAbort: (() -> Void)?

  private(set) var connection: (any ServerConnection)?
  let streamID: Int32
  private(set) var hasBegunAnswer = false, hasWholeRequest = false
  /// Bytes of the body that were handed over and are not yet used.
  private(set) var unused = 0
  private(set) var owesContinue: Bool
  private var onWritable: ((Bool) -> Void)?

  init(_ head: RequestHead, peer: IPAddress, connection: any ServerConnection, streamID: Int32 = 0) {
    (self.head, self.peer, self.connection, self.streamID) = (head, peer, connection, streamID)
    owesContinue = head.expectsContinue
  }

  /// The connection, for a handler that wants to steer HTTP/2 itself.
  package var http2: HTTP2ServerConnection? { connection as? HTTP2ServerConnection }

  /// Asks for more of the body, having dealt with `count` bytes.
  package func used(_ count: Int) {
    if exchange(&owesContinue, with: false), !hasBegunAnswer { connection?.sendContinue(for: self) }
    unused -= count
    connection?.bodyWasUsed(by: self, count: count)
  }

  package func respond(_ status: Int, headers: Headers = [:], body: Bytes = []) {
    begin(status, headers: headers, length: body.count)
    write(body, isLast: true)
  }

  package func begin(_ status: Int, headers: Headers, length: Int? = nil) {
    guard !hasBegunAnswer else { return }
    hasBegunAnswer = true
    connection?.sendHead(for: self, status: status, headers: headers, length: length)
  }

  /// `then` hears true when more may be written, and false if the client is gone.
  package func write(_ bytes: Bytes, isLast: Bool, then: ((Bool) -> Void)? = nil) {
    guard let connection else { return then?(false) ?? () }
    onWritable = then
    if isLast { (onBody, onAbort) = (nil, nil) }
    connection.sendBody(for: self, head.method == "HEAD" ? [] : bytes, isLast: isLast)
  }

  /// Breaks the answer off in a way that the client cannot take for a whole one.
  package func abort() { connection?.abort(self) }

  func deliver(_ bytes: Bytes, isLast: Bool) {
    unused += bytes.count
    if isLast { hasWholeRequest = true }
    if isLast || !bytes.isEmpty { owesContinue = false }
    onBody?(bytes, isLast)
  }

  func becameWritable() { exchange(&onWritable, with: nil)?(true) }

  /// The connection is done with this exchange, for better or worse.
  func detach() {
    (connection, onBody) = (nil, nil)
    exchange(&onAbort, with: nil)?()
    exchange(&onWritable, with: nil)?(false)
  }
}
