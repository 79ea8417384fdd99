import TocsinSupport

/// A program's credential. Only its hash is stored; it is too random for a slow hash to add anything.
package struct APIKey: Sendable, PubliclyIdentified {
  package typealias ID = RowID<APIKey>
  package static let publicIDKind = PublicIDKind(3, noun: "key")
  package static let secretPrefix = "tsk_"

  /// Nil for the key in `admin_key_file`, which is not in the store.
  package let id: ID?
  package let name: String
  package let grant: Grant
  package let createdAt: Instant?
  /// The id and the name of the principal who made it, if that is known.
  package var makerID: String?
  package var makerName: String?
  /// It can be up to a minute behind.
  package var lastUsedAt: Instant?

  /// The key in `admin_key_file`.
  package static let firstAdmin = APIKey(id: nil, name: "admin", grant: Grant(roles: [.admin]), createdAt: nil)

  package init(id: ID?, name: String, grant: Grant, createdAt: Instant?) {
    self.id = id
    self.name = name
    self.grant = grant
    self.createdAt = createdAt
  }

  /// The apps whose backend this key is: a publisher that is confined to some apps, and to nothing else.
  package var backendApps: [String]? {
    guard grant.allows(.publisher), let scope = grant.scope, scope.namesOnlyApps else { return nil }
    return scope.apps
  }

  package static func newSecret() -> String { secretPrefix + Bytes.random(24).hex }
}

/// One sign-in of a person. Only the hash of its token is stored.
package struct LoginSession: Sendable, PubliclyIdentified {
  package typealias ID = RowID<LoginSession>
  package static let publicIDKind = PublicIDKind(7, noun: "session")
  package static let tokenPrefix = "tss_"

  package let id: ID
  /// The `User-Agent` of the sign-in.
  package let agent: String?
  package let createdAt: Instant
  package let expiresAt: Instant

  package init(id: ID, agent: String?, createdAt: Instant, expiresAt: Instant) {
    self.id = id
    self.agent = agent
    self.createdAt = createdAt
    self.expiresAt = expiresAt
  }
}

/// A person, with the session that their request came with.
package struct SignIn: Sendable {
  package let session: LoginSession.ID
  package let person: Person
  /// Whether a code of the person's second factor was given in this session.
  package let hasShownSecondFactor: Bool
  /// Whether the person's roles do not count in this session, for lack of a second factor.
  package let areRolesLocked: Bool

  package init(session: LoginSession.ID, person: Person, hasShownSecondFactor: Bool, areRolesLocked: Bool) {
    self.session = session
    self.person = person
    self.hasShownSecondFactor = hasShownSecondFactor
    self.areRolesLocked = areRolesLocked
  }

  /// What this session may do.
  package var grant: Grant { areRolesLocked ? .nothing : person.grant }
}

/// What a secret that works once is for.
package struct TicketPurpose: Sendable, Equatable {
  /// It is stored, and a mailed link leads to `/account/<name>`.
  package let name: String
  /// Seconds.
  package let lifetime: Double

  package init(_ name: String, lifetime: Double) {
    self.name = name
    self.lifetime = lifetime
  }

  package static let verifyAddress = TicketPurpose("verify", lifetime: 3 * 86400)
  package static let resetPassword = TicketPurpose("reset", lifetime: 3600)
  /// Those for which a letter can carry a link.
  package static let mailed = [verifyAddress, resetPassword]
}
