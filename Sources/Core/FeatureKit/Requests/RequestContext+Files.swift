import TocsinFormats
import TocsinNetworking
import TocsinSupport

extension RequestContext {
  static let fileReader = Result { try Worker(name: "files", limit: 8, priority: .lowest) }

  /// Reads the body on a thread of low priority, so that a large file delays no alert.
  package func file<Value: Sendable>(limit: Int, read: @escaping @Sendable (Bytes) throws -> Value) async throws
    -> Value
  {
    let bytes = try await http.body.collect(limit: limit)
    return try await Self.fileReader.get().run { try read(bytes) }
  }

  /// Public reading is free, except where one answer can hold many megabytes that are read for this caller alone.
  package func takeTurnForLargeFiles() throws(Problem) {
    if case .anonymous = caller { try takeTurn() }
  }

  /// A user's file, under the type that its content has and never as a page. Safari plays only what comes in ranges.
  package func media(_ bytes: Bytes?) throws(Problem) -> Response {
    guard let bytes else { throw .notFound("file") }
    let type = MediaType.of(bytes) ?? MediaType.ofRecording(bytes) ?? "application/octet-stream"
    var headers: Headers = ["content-type": type, "content-security-policy": "sandbox", "accept-ranges": "bytes"]
    guard let range = wantedRange(ofBytes: bytes.count) else { return Response(headers: headers, body: bytes) }
    headers.add("content-range", "bytes \(range.lowerBound)-\(range.upperBound)/\(bytes.count)")
    return Response(206, headers: headers, body: Bytes(bytes[range]))
  }

  private func wantedRange(ofBytes count: Int) -> ClosedRange<Int>? {
    guard let asked = http.headers["range"]?.wholeMatch(of: /bytes=([0-9]+)-([0-9]*)/), let first = Int(asked.1) else {
      return nil
    }
    let last = min(Int(asked.2) ?? .max, count - 1)
    return first <= last ? first...last : nil
  }
}
