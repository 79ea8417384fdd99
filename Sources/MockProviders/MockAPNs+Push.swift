import TocsinFormats
import TocsinNetworking
import TocsinSupport

extension MockAPNs {
  /// One push that the mock received.
  package struct Push: Sendable {
    package let token: String
    package let headers: Headers
    package let body: Bytes
    /// The number of the connection. Connections count from 1, in the order of their arrival.
    package let connection: Int
    package let time: Instant
    package var reaction = Reaction.accept
    /// `apns`, `fcm` or `webpush`.
    package var platform = "apns"

    package var payload: JSON { (try? JSON(parsing: body)) ?? .null }
  }
}

extension MockAPNs.Push: JSONRepresentable {
  private static let shownWebPushHeaders = ["ttl", "urgency", "topic"]

  package var json: JSON {
    [
      "time": time.precise,
      "platform": platform,
      "token": token,
      "answer": answerName,
      "connection": connection,
      "headers": shownHeaders,
      "payload": payload,
    ]
  }

  private var answerName: String {
    switch reaction {
    case .accept: "accept"
    case .refuse(let reason, _): reason
    case .ignore: "ignore"
    case .reset: "reset"
    }
  }

  /// The headers that steer delivery. Credentials are not among them.
  private var shownHeaders: JSON {
    let shown = headers.entries.filter { $0.name.hasPrefix("apns-") || Self.shownWebPushHeaders.contains($0.name) }
    return .object(shown.map { JSON.Member($0.name, $0.value.json) })
  }
}
