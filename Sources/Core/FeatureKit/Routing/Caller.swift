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
    case .person(let signIn): signIn.person.grant
    case .device, .anonymous: .nothing
    }
  }

  package func has(_ role: Role) -> Bool { grant.allows(role) }

  package func principal(ids: PublicIDs) -> Principal {
    switch self {
    case .key(let key):
      let id = key.id.map { ids.text($0) } ?? "admin"
      return Principal(.key, id: "key:\(id)", name: key.name, grant: grant)
    case .person(let signIn):
      let person = signIn.person
      return Principal(.person(person.id), id: "person:\(ids.text(person.id))", name: person.name, grant: grant)
    case .device(let device):
      return Principal(.other, id: "device:\(ids.text(device.id))", name: "device", grant: grant)
    case .anonymous:
      return Principal(.other, id: "anonymous", name: "anonymous", grant: grant)
    }
  }
}
