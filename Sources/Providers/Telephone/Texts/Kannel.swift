import TocsinCryptography
import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinOutbound
import TocsinProviderKit
import TocsinStore
import TocsinSupport
import TocsinTelephony

/// The section `sms.kannel`, and the way to send through its `sendsms` interface.
final class Kannel: TextCarrier {
  static let keys = ["url", "username", "password", "reply_secret", "tocsin_url"]

  /// The reports that are asked for: delivered, and then failed or refused by the network.
  private static let arrivalMask = 1
  private static let lossMask = 2 | 16
  private static let shortestSecret = 16
  /// The start of the header that joins the segments of a text (3GPP TS 23.040, 9.2.3.24.1).
  private static let joiningHeader: Bytes = [5, 0, 3]
  private static let noLink = Warning.breakdown(
    "kannel_has_no_link", "Kannel only stores the texts, since it has no link to a carrier. See its log.")

  /// Nil if Kannel is not set up to pass on replies.
  let replySecret: String?
  private let url: String
  private let login: [(String, String)]
  private let sender: String
  /// Where Kannel reaches Tocsin.
  private let ownURL: String
  private let connections = KeptConnections()
  /// Whether Kannel has only stored the last text that it was given.
  private let isStoring = Atomic(false)

  init(_ section: Field, sender: String, in settings: Settings) throws(Problem) {
    let address = try section.required("url")
    _ = try Endpoint(address)
    url = try address.string(limit: 2000)
    login = try [
      ("username", section.required("username").string(limit: 200)),
      ("password", section.required("password").string(limit: 200)),
    ]
    self.sender = sender
    ownURL = try section["tocsin_url"].read(Endpoint.init)?.description ?? settings.url
    replySecret = try section["reply_secret"].read { field throws(Problem) in
      let secret = try field.string(limit: 200)
      guard secret.utf8.count >= Self.shortestSecret else {
        throw field.refusal("must have \(Self.shortestSecret) characters or more. `openssl rand -hex 16` makes one.")
      }
      return secret
    }
  }

  var passesOnReplies: Bool { replySecret != nil }
  var warnings: [Warning] { isStoring.load(ordering: .relaxed) ? [Self.noLink] : [] }

  /// Kannel checks the login before it misses the recipient.
  var trial: OutletTrial {
    OutletTrial(of: "Kannel") { [self] in
      let answer = try await request(formEncoded(login), timeout: TextTransport.requestTimeout)
      guard answer.status != 400 else { return }
      throw NetworkError(Self.complaint(in: answer))
    }
  }

  /// The text is cut into segments here. Unless it is set up to, Kannel sends only the first and reports success.
  func send(_ text: OutgoingText) async -> Handover {
    let whole = SegmentedText(text.body)
    let deadline = SystemClock().uptime + Double(TextTransport.requestTimeout)
    do {
      for index in whole.segments.indices {
        let secondsLeft = max(1, Int(deadline - SystemClock().uptime))
        let answer = try await request(query(for: text, segment: index, of: whole), timeout: secondsLeft)
        guard answer.status == 202 else { return Self.setback(answer) }
        isStoring.store(answer.body.starts(with: "3:".utf8), ordering: .relaxed)
      }
      return .accepted
    } catch {
      return .unavailable("Kannel cannot be reached: \(error)")
    }
  }

  private func query(for text: OutgoingText, segment index: Int, of whole: SegmentedText) -> String {
    let minutes = (text.lifetime + 59) / 60
    var fields = login + [("from", sender), ("to", text.recipient), ("text", whole.segments[index])]
    fields += [("charset", "UTF-8"), ("coding", whole.isGSM ? "0" : "2"), ("validity", "\(minutes)")]
    let reportURL = "\(ownURL)\(KannelHooks.reportPath)/\(text.reportPath)?status=%d"
    if index == whole.segments.count - 1 {
      fields += [("dlr-mask", "\(Self.arrivalMask | Self.lossMask)"), ("dlr-url", reportURL)]
    } else {
      fields += [("dlr-mask", "\(Self.lossMask)"), ("dlr-url", reportURL + "&part=true")]
    }
    guard whole.segments.count > 1 else { return formEncoded(fields) }
    // The reference is the same on every try, so that a phone can join the segments of two tries.
    let header = Self.joiningHeader + [sha256(text.id.bytes)[0], UInt8(whole.segments.count), UInt8(index + 1)]
    return "\(formEncoded(fields))&udh=\(percentEncoded(bytes: header))"
  }

  private func request(_ query: String, timeout: Int) async throws -> Fetch.Answer {
    var fetch = Fetch(url + (url.contains("?") ? "&" : "?") + query)
    fetch.timeout = timeout
    fetch.connections = connections
    return try await fetch.send()
  }

  /// Kannel answers 403 both to a wrong login and to a number that it has no route for.
  private static func setback(_ answer: Fetch.Answer) -> Handover {
    let isAboutNumber = answer.body.text.contains(/routable|denied by|Number\(s\)/)
    return isAboutNumber ? .rejected(complaint(in: answer)) : .unavailable(complaint(in: answer))
  }

  private static func complaint(in answer: Fetch.Answer) -> String {
    "Kannel answers \(answer.status): \(answer.body.text.trimmed.cut(to: 200))"
  }
}
