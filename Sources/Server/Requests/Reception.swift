import TocsinFeatureKit
import TocsinNetworking
import TocsinSupport

/// Sees each request first, on the server's loop, and decides what it has to wait behind.
///
/// An urgent request runs among the tasks of the engine, and its answer is written at once. Every other one runs on
/// threads of lower priority, unless its answer is shared and ready, and its answer waits in line.
final class Reception {
  private let pipeline: RequestPipeline
  private let loop: EventLoop
  private let line: AnswerLine

  init(_ pipeline: RequestPipeline, on loop: EventLoop) {
    self.pipeline = pipeline
    self.loop = loop
    line = AnswerLine(on: loop)
  }

  func receive(_ exchange: Exchange) {
    let match = pipeline.match(exchange.head)
    var isUrgent = false
    if case .found(let destination, _) = match {
      if let response = pipeline.readyResponse(to: exchange.head, at: destination) {
        return line.add(response, for: exchange)
      }
      isUrgent = destination.route.isUrgent
    }
    let queueing = isUrgent ? nil : Queueing(executor: pipeline.ordinaryTasks, line: line)
    loop.answer(exchange, queueing: queueing) { [pipeline] request in
      await pipeline.respond(to: request, matching: match)
    }
  }
}
