/// Whoever answers an alert or asks for help. A person counts once, whichever of their devices they use.
package enum Respondent: Hashable, Sendable {
  case person(Person.ID)
  /// A device that is nobody's.
  case device(Device.ID)

  package var person: Person.ID? {
    guard case .person(let id) = self else { return nil }
    return id
  }

  /// The audience that reaches this respondent alone.
  package var audience: Audience {
    switch self {
    case .person(let id): Audience(people: [id])
    case .device(let id): Audience(devices: [id])
    }
  }
}
