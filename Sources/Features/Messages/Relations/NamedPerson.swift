import TocsinModel
import TocsinStore

/// All that one person is shown of another.
struct NamedPerson: Encodable, Sendable {
  let id: Person.ID
  let name: String
}
