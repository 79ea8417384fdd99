import Foundation

/// Keeps the server's device in step with an installation: its token, its topics and its person.
actor Registrar {
  private typealias Request = Connection.Request

  private struct RegistrationBody: Encodable {
    let app: String?
    let platform: String
    let token: String
    let environment: PushToken.Environment?
    let language: String?
  }

  private static let fileName = "device"
  /// The codes with which a stranger's registration is refused, and a person's may be taken.
  private static let codesCuredBySession = ["device_tied", "registration_closed"]

  private let connection: Connection
  private let folder: PrivateFolder
  private let app: String?
  /// Two registrations at once would give the device two secrets, of which one is void.
  private var catchingUp: Task<DeviceRecord.Credential, any Error>?
  /// Why the registration was refused. It is not tried again until the token or the person has changed.
  private(set) var refusal: Refusal?

  init(connection: Connection, folder: PrivateFolder, app: String?) {
    self.connection = connection
    self.folder = folder
    self.app = app
  }

  /// It is read anew each time, since another process of the app may have changed it.
  nonisolated func record() throws -> DeviceRecord {
    try folder.read(Self.fileName) ?? DeviceRecord()
  }

  func change(_ edit: @Sendable (inout DeviceRecord) -> Void) throws {
    var changed = try record()
    edit(&changed)
    try folder.write(changed, as: Self.fileName)
  }

  /// Does `work` as the device. If the server has forgotten the device, it is registered again first.
  func asDevice<Answer: Sendable>(_ work: @Sendable (DeviceRecord.Credential) async throws -> Answer) async throws
    -> Answer
  {
    guard let known = try record().credential else { return try await work(newCredential()) }
    do {
      return try await work(known)
    } catch TocsinError.refused(let refusal) where refusal.status == 401 {
      try change { if $0.credential == known { $0.owesRegistration = true } }
      return try await work(newCredential())
    }
  }

  /// A refusal here is not one of the work that needs the credential, which may succeed once someone has signed in.
  private func newCredential() async throws -> DeviceRecord.Credential {
    do {
      return try await catchUp()
    } catch TocsinError.refused(let refusal) where !refusal.isTemporary {
      throw TocsinError.notRegistered(refusal)
    }
  }

  /// Like `catchUp`, after a change that may cure a refusal.
  @discardableResult func catchUpAfresh() async throws -> DeviceRecord.Credential {
    _ = await catchingUp?.result
    refusal = nil
    return try await catchUp()
  }

  /// Tells the server all that it is owed.
  @discardableResult func catchUp() async throws -> DeviceRecord.Credential {
    if let catchingUp { return try await catchingUp.value }
    let task = Task {
      defer { catchingUp = nil }
      while true {
        let current = try record()
        if current.owesRegistration, let address = current.address {
          if let refusal { throw TocsinError.refused(refusal) }
          do {
            try await register(address, as: current)
          } catch let error as TocsinError where !error.isTemporary {
            refusal = error.refusal
            throw error
          }
        } else if current.owesRestoring, let credential = current.credential {
          try await restore(current, to: credential)
        } else {
          guard let credential = current.credential else { throw TocsinError.notRegistered(nil) }
          return credential
        }
      }
    }
    catchingUp = task
    return try await task.value
  }

  private func register(_ address: DeviceRecord.Address, as current: DeviceRecord) async throws {
    let token = address.token
    let body = RegistrationBody(
      app: token.app ?? app, platform: token.platform, token: token.token, environment: token.environment,
      language: address.language)
    let request = Request("POST", "devices", body: body)
    let credential: DeviceRecord.Credential
    do {
      credential = try await connection.send(request, as: current.credential?.secret)
    } catch TocsinError.refused(let refusal) where Self.codesCuredBySession.contains(refusal.code) {
      guard let signIn = current.signIn else { throw TocsinError.refused(refusal) }
      credential = try await connection.send(request, as: signIn.token)
    }
    try change { record in
      record.owesRestoring = record.owesRestoring || record.credential != credential
      record.credential = credential
      // A newer token may have come meanwhile.
      record.owesRegistration = record.address != address
    }
  }

  /// Gives a new device the person and the topics that the installation has had.
  private func restore(_ current: DeviceRecord, to device: DeviceRecord.Credential) async throws {
    if let signIn = current.signIn {
      do {
        try await tie(device, to: signIn)
      } catch let error as TocsinError where !error.isTemporary {
        // The session has ended, and the app must not go on showing its person as signed in.
        try change { $0.signIn = nil }
      }
    }
    if let topics = current.topics {
      do {
        _ = try await set(topics, of: device)
      } catch let error as TocsinError where !error.isTemporary {
        try change { $0.owesRestoring = false }
        throw error
      }
    }
    try change { $0.owesRestoring = false }
  }

  func tie(_ device: DeviceRecord.Credential, to signIn: DeviceRecord.SignIn) async throws {
    let request = Request("PUT", "devices", device.id.rawValue, "person", body: ["session": signIn.token])
    _ = try await connection.send(request, as: device.secret, expecting: Connection.NoContent.self)
  }

  func set(_ topics: [String], of device: DeviceRecord.Credential) async throws -> Device {
    try await connection.send(
      Request("PATCH", "devices", device.id.rawValue, body: ["topics": topics]), as: device.secret)
  }
}
