import TocsinModel

/// Whose credential came with a request.
package enum Caller: Sendable {
  case anonymous
  indirect case key(APIKey)
  indirect case device(Device)
  indirect case person(SignIn)

  package var signIn: SignIn? {
    guard case .person(let signIn) = self else { return nil }
    return signIn
  }

  package var device: Device? {
    guard case .device(let device) = self else { return nil }
    return device
  }

  /// The person who signed in, or whose device it is.
  package var person: Person.ID? { signIn?.person.id ?? device?.person }

  /// That person, or else the device.
  package var respondent: Respondent? {
    if let person { return .person(person) }
    return device.map { .device($0.id) }
  }

  package var grant: Grant {
    switch self {
    case .key(let key): key.grant
    case .person(let signIn): signIn.grant
    case .device, .anonymous: .nothing
    }
  }

  package func has(_ role: Role) -> Bool { grant.allows(role) }

  /// The apps whose backend is calling. Nil for anyone else.
  package var backendApps: [String]? {
    guard case .key(let key) = self else { return nil }
    return key.backendApps
  }

  /// Whether it is an admin or an app's backend, who act for devices and people that are not their own.
  package var isManager: Bool { has(.admin) || backendApps != nil }

  package func principal(ids: PublicIDs) -> Principal {
    switch self {
    case .key(let key): Principal(key, ids: ids)
    case .person(let signIn): Principal(signIn.person, grant: grant, ids: ids)
    case .device(let device): Principal(.other, id: "device:\(ids.text(device.id))", name: "device", grant: grant)
    case .anonymous: .anonymous
    }
  }
}
