import TocsinFormats
import TocsinSupport

/// One request and its answer. It lives on the server's loop.
package final class Exchange {
  package let head: RequestHead
  package let peer: IPAddress
  /// This is called with each piece of the request's body. The client may send only so much until `used` is called.
  package var onBody: ((_ bytes: Bytes, _ isLast: Bool) -> Void)?
  /// This is called if the client goes away before the answer is complete.
  package var onAbort: (() -> Void)?

  /// The id of the HTTP/2 stream, or zero on HTTP/1.1.
  let streamID: Int32
  private(set) var hasBegunAnswer = false
  private(set) var hasWholeRequest = false
  /// The bytes of the body that were handed over and are not yet used.
  private(set) var unusedBytes = 0

  private var connection: (any ServerConnection)?
  /// Whether the client is waiting for `100 Continue`.
  private var owesContinue: Bool
  private var onWritable: ((_ isClientThere: Bool) -> Void)?

  init(_ head: RequestHead, peer: IPAddress, connection: any ServerConnection, streamID: Int32 = 0) {
    self.head = head
    self.peer = peer
    self.connection = connection
    self.streamID = streamID
    owesContinue = head.expectsContinue
  }

  // MARK: For the handler

  /// The connection, for a handler that wants to steer HTTP/2 itself.
  package var http2: HTTP2ServerConnection? { connection as? HTTP2ServerConnection }

  /// Asks for more of the body, having dealt with `count` bytes.
  package func used(_ count: Int) {
    if owesContinue {
      owesContinue = false
      if !hasBegunAnswer { connection?.sendContinue(for: self) }
    }
    unusedBytes -= count
    connection?.bodyWasUsed(by: self, count: count)
  }

  /// Sends a whole answer.
  package func respond(_ status: Int, headers: Headers = [:], body: Bytes = []) {
    begin(status, headers: headers, length: body.count)
    write(body, isLast: true)
  }

  package func respond(_ problem: Problem) {
    respond(problem.status, headers: problem.headers, body: problem.document.bytes)
  }

  /// Starts an answer whose body follows through `write`.
  package func begin(_ status: Int, headers: Headers, length: Int? = nil) {
    guard !hasBegunAnswer else { return }
    hasBegunAnswer = true
    connection?.sendHead(for: self, status: status, headers: headers, length: length)
  }

  /// `then` is called with true when more may be written, and with false if the client is gone.
  package func write(_ bytes: Bytes, isLast: Bool, then: ((Bool) -> Void)? = nil) {
    guard let connection else {
      then?(false)
      return
    }
    onWritable = then
    if isLast {
      onBody = nil
      onAbort = nil
    }
    let body = head.method == "HEAD" ? [] : bytes
    connection.sendBody(for: self, body, isLast: isLast)
  }

  /// Breaks the answer off in a way that the client cannot take for a whole one.
  package func abort() { connection?.abort(self) }

  // MARK: For the connection

  /// Whether the handler has used all that has come, and the client has yet to send the rest.
  var isWaitingForBody: Bool { !hasWholeRequest && unusedBytes == 0 }

  func deliver(_ bytes: Bytes, isLast: Bool) {
    unusedBytes += bytes.count
    if isLast { hasWholeRequest = true }
    if isLast || !bytes.isEmpty { owesContinue = false }
    onBody?(bytes, isLast)
  }

  func becameWritable() {
    let writer = onWritable.take()
    writer?(true)
  }

  /// Ends the exchange, whether it was answered or not, and drops the handler's callbacks.
  func detach() {
    connection = nil
    onBody = nil
    let abortHandler = onAbort.take()
    abortHandler?()
    let writer = onWritable.take()
    writer?(false)
  }
}
