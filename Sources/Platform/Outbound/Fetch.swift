import Glibc
import TocsinCCurl
import TocsinNetworking
import TocsinSupport

/// One HTTP request on libcurl. Pushes never go this way.
package struct Fetch: Sendable {
  package struct Answer: Sendable {
    package var status = 0
    package var headers: Headers = [:]
    package var body = Bytes()
  }

  /// Makes the request an SMTP delivery of `body`.
  struct Envelope {
    let sender: String, recipient: String
    let login: (name: String, password: String)?
    let needsTLS: Bool
  }

  var envelope: Envelope?
  package var url: String
  package var method = "GET"
  package var headers: Headers = [:]
  package var body: Bytes?
  /// Is streamed as the body, and `onUpload` hears how many bytes have gone.
  package var upload: File?
  package var onUpload: (@Sendable (Int) -> Void)?
  /// Takes the body of a 200 answer in place of `Answer.body`, whatever its size.
  package var download: File?
  package var sizeLimit = 32 << 20
  /// Seconds for the whole request. Zero is no limit.
  package var timeout = 30
  package var proxy: Endpoint?
  /// The connection goes to one of these, whatever the host's name resolves to.
  package var pin: [SocketAddress] = []
  /// The only authority to trust, in place of the system's.
  package var caFile: String?

  package init(_ url: String) { self.url = url }

  package func send() async throws -> Answer { try await blocking { try Transfer(self).perform() } }
}

/// Owns the libcurl handle for one request.
private final class Transfer {
  private static let isReady = curl_global_init(Int(CURL_GLOBAL_SSL)) == CURLE_OK

  private let request: Fetch
  private let handle: UnsafeMutableRawPointer
  private var headerList: UnsafeMutablePointer<curl_slist>?, pinList: UnsafeMutablePointer<curl_slist>?
  private var answer = Fetch.Answer()
  private var uploaded = 0
  private var failure: (any Error)?

  init(_ request: Fetch) throws {
    guard Self.isReady, let handle = curl_easy_init() else { throw NetworkError("libcurl cannot start") }
    (self.request, self.handle) = (request, handle)
  }

  deinit {
    curl_easy_cleanup(handle)
    curl_slist_free_all(headerList)
    curl_slist_free_all(pinList)
  }

  func perform() throws -> Fetch.Answer {
    configure()
    let reason = UnsafeMutablePointer<CChar>.allocate(capacity: Int(CURL_ERROR_SIZE))
    defer { reason.deallocate() }
    reason.initialize(to: 0)
    shim_set_pointer(handle, CURLOPT_ERRORBUFFER, reason)
    let result = curl_easy_perform(handle)
    shim_set_pointer(handle, CURLOPT_ERRORBUFFER, nil)
    if let failure { throw failure }
    guard result == CURLE_OK else {
      let text = String(cString: reason).nonEmpty ?? String(cString: curl_easy_strerror(result))
      // libcurl reports the refusal of a recipient as a failure to send, and that of the text as an odd reply.
      let isAboutLetter = text.hasPrefix("RCPT") || result == CURLE_WEIRD_SERVER_REPLY && uploaded > 0
      if request.envelope != nil, isAboutLetter { throw MailServer.Refusal(description: text) }
      throw NetworkError(text)
    }
    answer.status = shim_status(handle)
    return answer
  }

  private func configure() {
    shim_set_text(handle, CURLOPT_URL, request.url)
    shim_set_text(handle, CURLOPT_PROTOCOLS_STR, "http,https")
    shim_set_text(handle, CURLOPT_ACCEPT_ENCODING, "")
    shim_set_text(handle, CURLOPT_PROXY, request.proxy?.description ?? "")
    shim_set_text(handle, CURLOPT_NOPROXY, "")
    if let login = request.proxy?.credentials { shim_set_text(handle, CURLOPT_PROXYUSERPWD, login) }
    if let file = request.caFile { shim_set_text(handle, CURLOPT_CAINFO, file) }
    // For any host and port, in case libcurl reads the URL otherwise than we do.
    if let address = request.pin.first(where: \.ip.isV4) ?? request.pin.first, request.proxy == nil {
      pinList = curl_slist_append(nil, "::\(address)")
      shim_set_pointer(handle, CURLOPT_CONNECT_TO, pinList)
    }
    shim_set_long(handle, CURLOPT_NOSIGNAL, 1)
    shim_set_long(handle, CURLOPT_CONNECTTIMEOUT, 10)
    shim_set_long(handle, CURLOPT_TIMEOUT, request.timeout)
    for option in [CURLOPT_WRITEDATA, CURLOPT_HEADERDATA, CURLOPT_READDATA] {
      shim_set_pointer(handle, option, Unmanaged.passUnretained(self).toOpaque())
    }
    shim_set_callback(handle, CURLOPT_WRITEFUNCTION) { Transfer.call($3, $0, $2, Transfer.received) }
    shim_set_callback(handle, CURLOPT_HEADERFUNCTION) { Transfer.call($3, $0, $2, Transfer.header) }
    shim_set_callback(handle, CURLOPT_READFUNCTION) { Transfer.call($3, $0, $2, Transfer.fill) }
    if let envelope = request.envelope { configureMail(envelope) } else { configureHTTP() }
  }

  private func configureMail(_ envelope: Fetch.Envelope) {
    shim_set_text(handle, CURLOPT_PROTOCOLS_STR, "smtp,smtps")
    shim_set_text(handle, CURLOPT_MAIL_FROM, "<\(envelope.sender)>")
    headerList = curl_slist_append(nil, "<\(envelope.recipient)>")
    shim_set_pointer(handle, CURLOPT_MAIL_RCPT, headerList)
    shim_set_long(handle, CURLOPT_UPLOAD, 1)
    if envelope.needsTLS { shim_set_long(handle, CURLOPT_USE_SSL, Int(CURLUSESSL_ALL.rawValue)) }
    guard let login = envelope.login else { return }
    shim_set_text(handle, CURLOPT_USERNAME, login.name)
    shim_set_text(handle, CURLOPT_PASSWORD, login.password)
  }

  private func configureHTTP() {
    for entry in request.headers.sanitized {
      headerList = curl_slist_append(headerList, "\(entry.name): \(entry.value)")
    }
    shim_set_pointer(handle, CURLOPT_HTTPHEADER, headerList)
    if var body = request.body {
      shim_set_long(handle, CURLOPT_POSTFIELDSIZE, body.count)
      body.append(0)
      shim_set_pointer(handle, CURLOPT_COPYPOSTFIELDS, &body)
    }
    if request.upload != nil { shim_set_long(handle, CURLOPT_POST, 1) }
    shim_set_text(handle, CURLOPT_CUSTOMREQUEST, request.method)
  }

  private static func call(
    _ owner: UnsafeMutableRawPointer?, _ start: UnsafeMutablePointer<CChar>?, _ count: Int,
    _ method: (Transfer) -> (UnsafeMutableRawBufferPointer) throws -> Int
  ) -> Int {
    guard let transfer = owner.map({ Unmanaged<Transfer>.fromOpaque($0).takeUnretainedValue() }) else { return 0 }
    do { return try method(transfer)(UnsafeMutableRawBufferPointer(start: start, count: count)) } catch {
      transfer.failure = error
      return Int(CURL_READFUNC_ABORT)
    }
  }

  private func received(_ bytes: UnsafeMutableRawBufferPointer) throws -> Int {
    if let file = request.download, shim_status(handle) == 200 {
      try file.write(Bytes(bytes))
    } else {
      answer.body += bytes
    }
    guard answer.body.count <= request.sizeLimit else {
      throw NetworkError("The answer is larger than \(request.sizeLimit.grouped) bytes")
    }
    return bytes.count
  }

  private func header(_ bytes: UnsafeMutableRawBufferPointer) -> Int {
    if bytes.starts(with: "HTTP/".utf8) { answer.headers = [:] }
    if let (name, value) = bytes.text.cut(at: ":") { answer.headers.add(name.lowercased(), value.trimmed) }
    return bytes.count
  }

  private func fill(_ buffer: UnsafeMutableRawBufferPointer) throws -> Int {
    let piece =
      try request.upload?.read(upTo: buffer.count)
      ?? Bytes(request.body?.dropFirst(uploaded).prefix(buffer.count) ?? [])
    buffer.copyBytes(from: piece)
    uploaded += piece.count
    request.onUpload?(uploaded)
    return piece.count
  }
}
