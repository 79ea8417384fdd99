import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// One installation of an app, as a device of a Tocsin server.
///
/// Make one when the app starts, and keep it. Its registration, its answers and its fixes wait on disk while the server
/// cannot be reached, and it goes on trying them for as long as the app runs.
public final class DeviceClient: Sendable {
  typealias Request = Connection.Request

  let connection: Connection
  let registrar: Registrar
  let courier: Courier
  let outbox: Outbox

  /// - Parameters:
  ///   - app: The app's name in the server's configuration. It is needed where there are several.
  ///   - folder: Where the client keeps its secrets and what waits. An app and its extensions give the same one.
  ///   - session: One of your own, for instance to pin a certificate.
  ///   - onLateOutcome: Hears the end of whatever had to wait, other than fixes. Tell the person what has become
  ///     of their call for help.
  public init(
    server: URL, app: String? = nil, folder: URL, session: URLSession? = nil,
    onLateOutcome: @escaping @Sendable (LateOutcome) -> Void = { _ in }
  ) {
    let files = PrivateFolder(url: folder).subfolder("Tocsin")
    connection = Connection(server: server, session: session)
    registrar = Registrar(connection: connection, folder: files, app: app)
    outbox = Outbox(folder: files)
    courier = Courier(connection: connection, registrar: registrar, outbox: outbox, onLateOutcome: onLateOutcome)
  }

  // MARK: Registering

  /// Nil until the first registration has reached the server.
  public var id: DeviceID? { (try? registrar.record())?.credential?.id }

  /// Tells the server the token, and sends what waits. Call it at every launch. With a new token it stays the same device.
  /// - Parameter language: A language tag, by which alerts are translated.
  @discardableResult public func register(_ token: PushToken, language: String? = Locale.preferredLanguages.first)
    async throws -> Delivery<DeviceID>
  {
    try await registrar.change { record in
      record.address = DeviceRecord.Address(token: token, language: language)
      record.owesRegistration = true
    }
    // What an earlier launch has left is sent whatever becomes of the registration.
    await courier.keepTrying(after: nil)
    do {
      return .sent(try await registrar.catchUpAfresh().id)
    } catch let error as TocsinError where error.isTemporary {
      await courier.keepTrying(after: error)
      return .waiting(error)
    }
  }

  /// The device as the server has it now.
  public func device() async throws -> Device {
    try await registrar.asDevice { [connection] in
      try await connection.send(Request("GET", "devices", $0.id.rawValue), as: $0.secret)
    }
  }

  /// Replaces the topics that the device has chosen.
  @discardableResult public func setTopics(_ topics: [String]) async throws -> Device {
    let device = try await registrar.asDevice { [registrar] in try await registrar.set(topics, of: $0) }
    try await registrar.change { $0.topics = topics }
    return device
  }

  // MARK: Reading

  /// The alerts that were sent to the device, the newest first. Read them when the app opens, since a provider keeps only
  /// one push for a phone that is offline.
  /// - Parameter cursor: The `next` of the page before.
  public func notices(limit: Int = 50, after cursor: String? = nil) async throws -> Page<Notice> {
    try await registrar.asDevice { [connection] in
      let request = Request(
        "GET", "devices", $0.id.rawValue, "alerts", query: ["limit": String(limit), "cursor": cursor])
      return try await connection.send(request, as: $0.secret)
    }
  }

  /// The nearest first. It needs no registration.
  /// - Parameter kind: Such as `exit` or `defibrillator`. Nil takes any.
  public func nearestPlaces(kind: String? = nil, lat: Double, lon: Double, limit: Int = 5) async throws -> [Place] {
    let query = ["kind": kind, "lat": String(lat), "lon": String(lon), "limit": String(limit)]
    let page: Page<Place> = try await connection.send(Request("GET", "places", "nearest", query: query), as: nil)
    return page.items
  }
}
