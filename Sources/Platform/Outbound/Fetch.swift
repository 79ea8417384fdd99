import TocsinNetworking
import TocsinSupport

/// One HTTP request on libcurl. Pushes never go this way.
package struct Fetch: Sendable {
  package struct Answer: Sendable {
    package var status = 0
    package var headers: Headers = [:]
    package var body = Bytes()
  }

  package var url: String
  package var method = "GET"
  package var headers: Headers = [:]
  package var body: Bytes?
  /// A file that is streamed as the body.
  package var upload: File?
  /// This is called with the number of bytes that have been uploaded so far.
  package var onUpload: (@Sendable (Int) -> Void)?
  /// A file that takes the body of a 200 answer in place of `Answer.body`, whatever its size.
  package var download: File?
  /// The most bytes that `Answer.body` may have.
  package var sizeLimit = 32 << 20
  /// The seconds that the whole request may take. Zero is no limit.
  package var timeout = 30
  package var proxy: Endpoint?
  /// The connection goes to one of these, whatever the host's name resolves to.
  package var pin: [SocketAddress] = []
  /// The only authority to trust, in place of the system's.
  package var caFile: String?
  /// Without them, the request has a connection of its own.
  package var connections: KeptConnections?
  /// An envelope makes the request an SMTP delivery of `body`.
  var envelope: MailEnvelope?

  package init(_ url: String) { self.url = url }

  package func send() async throws -> Answer {
    try await blocking { try CurlTransfer(self).perform() }
  }
}
