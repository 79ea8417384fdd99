import Glibc
import TocsinCCurl
import TocsinNetworking
import TocsinSupport

/// Runs one request on a libcurl handle.
final class CurlTransfer {
  private typealias List = UnsafeMutablePointer<curl_slist>

  private static let connectTimeoutSeconds = 10

  private let request: Fetch
  private let owner: KeptConnections.Handle
  /// libcurl does not copy a list, so each is kept until the request has ended.
  private var lists: [List] = []
  private var answer = Fetch.Answer()
  private var uploadedBytes = 0
  /// The error with which a callback ended the transfer.
  private var callbackError: (any Error)?

  init(_ request: Fetch) throws {
    guard let owner = request.connections?.take() ?? KeptConnections.Handle() else {
      throw NetworkError("libcurl cannot start")
    }
    self.request = request
    self.owner = owner
  }

  private var handle: UnsafeMutableRawPointer { owner.pointer }

  deinit {
    // The handle outlives the callbacks' owner and the lists, and must forget them.
    curl_easy_reset(handle)
    request.connections?.giveBack(owner)
    for list in lists { curl_slist_free_all(list) }
  }

  /// Blocks until the transfer has ended.
  func perform() throws -> Fetch.Answer {
    configure()

    let errorBuffer = UnsafeMutablePointer<CChar>.allocate(capacity: Int(CURL_ERROR_SIZE))
    defer { errorBuffer.deallocate() }
    errorBuffer.initialize(to: 0)
    shim_set_pointer(handle, CURLOPT_ERRORBUFFER, errorBuffer)
    let result = curl_easy_perform(handle)
    shim_set_pointer(handle, CURLOPT_ERRORBUFFER, nil)

    if let callbackError { throw callbackError }
    guard result == CURLE_OK else {
      let reason = String(cString: errorBuffer).nonEmpty ?? String(cString: curl_easy_strerror(result))
      if isRefusedMail(result, reason: reason) {
        throw MailServer.Refusal(description: reason, code: shim_status(handle))
      }
      throw NetworkError(reason)
    }
    answer.status = shim_status(handle)
    return answer
  }

  /// libcurl reports the refusal of a recipient as a failure to send, and the refusal of the text as an odd reply.
  private func isRefusedMail(_ result: CURLcode, reason: String) -> Bool {
    guard request.envelope != nil else { return false }
    let isRecipientRefused = reason.hasPrefix("RCPT")
    let isTextRefused = result == CURLE_WEIRD_SERVER_REPLY && uploadedBytes > 0
    return isRecipientRefused || isTextRefused
  }

  // MARK: Options

  private func configure() {
    shim_set_text(handle, CURLOPT_URL, request.url)
    // The empty text asks for every compression that libcurl can undo.
    shim_set_text(handle, CURLOPT_ACCEPT_ENCODING, "")
    shim_set_long(handle, CURLOPT_NOSIGNAL, 1)
    shim_set_long(handle, CURLOPT_CONNECTTIMEOUT, Self.connectTimeoutSeconds)
    shim_set_long(handle, CURLOPT_TIMEOUT, request.timeout)
    if let file = request.caFile { shim_set_text(handle, CURLOPT_CAINFO, file) }

    configureRoute()
    configureCallbacks()
    if let envelope = request.envelope {
      configureMail(envelope)
    } else {
      configureHTTP()
    }
  }

  private func configureRoute() {
    // Setting both options, even to nothing, keeps libcurl from reading them from the environment.
    shim_set_text(handle, CURLOPT_PROXY, request.proxy?.description ?? "")
    shim_set_text(handle, CURLOPT_NOPROXY, "")

    if let proxy = request.proxy {
      if let credentials = proxy.credentials { shim_set_text(handle, CURLOPT_PROXYUSERPWD, credentials) }
    } else if let address = request.pin.first(where: \.ip.isV4) ?? request.pin.first {
      // The rule is for any host and port, in case libcurl reads the URL otherwise than `Endpoint` does.
      setList(CURLOPT_CONNECT_TO, ["::\(address)"])
    }
  }

  private func configureMail(_ envelope: MailEnvelope) {
    shim_set_text(handle, CURLOPT_PROTOCOLS_STR, "smtp,smtps")
    if let recipient = envelope.recipient {
      shim_set_text(handle, CURLOPT_MAIL_FROM, "<\(envelope.sender)>")
      setList(CURLOPT_MAIL_RCPT, ["<\(recipient)>"])
      shim_set_long(handle, CURLOPT_UPLOAD, 1)
    } else {
      shim_set_text(handle, CURLOPT_CUSTOMREQUEST, "NOOP")
    }
    if envelope.needsTLS { shim_set_long(handle, CURLOPT_USE_SSL, Int(CURLUSESSL_ALL.rawValue)) }
    if let login = envelope.login {
      shim_set_text(handle, CURLOPT_USERNAME, login.name)
      shim_set_text(handle, CURLOPT_PASSWORD, login.password)
    }
  }

  private func configureHTTP() {
    shim_set_text(handle, CURLOPT_PROTOCOLS_STR, "http,https")
    setList(CURLOPT_HTTPHEADER, request.headers.sanitized.map { "\($0.name): \($0.value)" })
    if var body = request.body {
      shim_set_long(handle, CURLOPT_POSTFIELDSIZE, body.count)
      // The extra byte gives even an empty body an address to copy from.
      body.append(0)
      shim_set_pointer(handle, CURLOPT_COPYPOSTFIELDS, &body)
    }
    if request.upload != nil { shim_set_long(handle, CURLOPT_POST, 1) }
    shim_set_text(handle, CURLOPT_CUSTOMREQUEST, request.method)
  }

  private func setList(_ option: CURLoption, _ items: [String]) {
    var list: List?
    for item in items { list = curl_slist_append(list, item) }
    if let list { lists.append(list) }
    shim_set_pointer(handle, option, list)
  }

  // MARK: Callbacks

  private func configureCallbacks() {
    for option in [CURLOPT_WRITEDATA, CURLOPT_HEADERDATA, CURLOPT_READDATA] {
      shim_set_pointer(handle, option, Unmanaged.passUnretained(self).toOpaque())
    }
    shim_set_callback(handle, CURLOPT_WRITEFUNCTION) { start, _, count, owner in
      CurlTransfer.callBack(owner) { try $0.receiveBody(UnsafeRawBufferPointer(start: start, count: count)) }
    }
    shim_set_callback(handle, CURLOPT_HEADERFUNCTION) { start, _, count, owner in
      CurlTransfer.callBack(owner) { $0.receiveHeader(UnsafeRawBufferPointer(start: start, count: count)) }
    }
    shim_set_callback(handle, CURLOPT_READFUNCTION) { start, _, count, owner in
      CurlTransfer.callBack(owner) { try $0.fillUpload(UnsafeMutableRawBufferPointer(start: start, count: count)) }
    }
  }

  /// Runs `body` on the transfer to which `owner` points. It returns a count of bytes, and an error ends the transfer.
  private static func callBack(_ owner: UnsafeMutableRawPointer?, _ body: (CurlTransfer) throws -> Int) -> Int {
    guard let owner else { return 0 }
    let transfer = Unmanaged<CurlTransfer>.fromOpaque(owner).takeUnretainedValue()
    do {
      return try body(transfer)
    } catch {
      transfer.callbackError = error
      return Int(CURL_READFUNC_ABORT)
    }
  }

  private func receiveBody(_ bytes: UnsafeRawBufferPointer) throws -> Int {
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

  private func receiveHeader(_ line: UnsafeRawBufferPointer) -> Int {
    // A status line starts the headers anew, since a proxy's answer or a `100 Continue` may have come first.
    if line.starts(with: "HTTP/".utf8) { answer.headers = [:] }
    if let header = line.text.cut(at: ":") { answer.headers.add(header.before.lowercased(), header.after.trimmed) }
    return line.count
  }

  private func fillUpload(_ buffer: UnsafeMutableRawBufferPointer) throws -> Int {
    let piece = try nextUploadPiece(upTo: buffer.count)
    buffer.copyBytes(from: piece)
    uploadedBytes += piece.count
    request.onUpload?(uploadedBytes)
    return piece.count
  }

  private func nextUploadPiece(upTo limit: Int) throws -> Bytes {
    if let piece = try request.upload?.read(upTo: limit) { return piece }
    guard let body = request.body else { return [] }
    return Bytes(body.dropFirst(uploadedBytes).prefix(limit))
  }
}
