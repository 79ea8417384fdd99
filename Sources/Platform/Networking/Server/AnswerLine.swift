import TocsinSupport

/// Answers that wait for their turn on a server's loop. Only a few are written between two looks at the sockets, so an
/// urgent request is read and answered however long the line is.
package final class AnswerLine {
  private struct Entry {
    let exchange: Exchange
    let response: Response
    var bytesWritten = 0
  }

  private static let answersPerTurn = 8
  /// A larger body is written in pieces, each in a turn of its own, so that no connection holds a copy of all of it.
  private static let pieceSize = 32 << 10

  private let loop: EventLoop
  private var waiting = Deque<Entry>()
  private var isTurnQueued = false

  package init(on loop: EventLoop) {
    self.loop = loop
  }

  /// - Parameter response: It has a whole body, and no stream.
  package func add(_ response: Response, for exchange: Exchange) {
    join(Entry(exchange: exchange, response: response))
  }

  private func join(_ entry: Entry) {
    waiting.append(entry)
    queueTurn()
  }

  private func queueTurn() {
    guard !isTurnQueued, !waiting.isEmpty else { return }
    isTurnQueued = true
    loop.later { [self] in
      for _ in 0..<Self.answersPerTurn {
        if let entry = waiting.popFirst() { writePiece(of: entry) }
      }
      isTurnQueued = false
      queueTurn()
    }
  }

  private func writePiece(of entry: Entry) {
    let exchange = entry.exchange
    let response = entry.response
    guard response.body.count > Self.pieceSize, exchange.head.method != "HEAD" else {
      return exchange.respond(response.status, headers: response.headers, body: response.body)
    }
    if entry.bytesWritten == 0 {
      exchange.begin(response.status, headers: response.headers, length: response.body.count)
    }
    let piece = Bytes(response.body[entry.bytesWritten...].prefix(Self.pieceSize))
    var rest = entry
    rest.bytesWritten += piece.count
    guard rest.bytesWritten < response.body.count else { return exchange.write(piece, isLast: true) }
    exchange.write(piece, isLast: false) { [self] isClientThere in
      if isClientThere { join(rest) }
    }
  }
}
