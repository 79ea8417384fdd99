import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinStore
import TocsinSupport
import TocsinTelephony

/// What one roster says of one person.
struct Listing: Equatable, Sendable {
  /// What a file can leave out by having no such column.
  enum Part: CaseIterable {
    case email, number, language, topics, position
  }

  var name: String
  var email: String?
  var number: PhoneNumber?
  var language: String?
  var topics: Set<String> = []
  var position: Coordinate?

  /// An empty cell clears a value, but a file with no such column leaves it alone.
  mutating func keep(_ parts: [Part], of old: Listing) {
    for part in parts {
      switch part {
      case .email: email = old.email
      case .number: number = old.number
      case .language: language = old.language
      case .topics: topics = old.topics
      case .position: position = old.position
      }
    }
  }

  /// Adds what another listing of the same person knows.
  mutating func complete(with other: Listing) {
    email = email ?? other.email
    number = number ?? other.number
    language = language ?? other.language
    topics.formUnion(other.topics)
    position = position ?? other.position
  }
}

/// Equal listings are stored as equal text, so that the database can tell who is unchanged.
extension Listing: JSONRepresentable, SQLCodable {
  var json: JSON {
    let members: JSON = [
      "name": name, "email": email, "phone": number?.description, "language": language, "topics": topics.sorted(),
      "lat": position?.lat, "lon": position?.lon,
    ]
    return members.compacted
  }

  var sqlValue: SQLValue { json.sqlValue }

  init(from row: Row, at column: Int) throws {
    let json = try JSON(from: row, at: column)
    self.init(name: json["name"]?.string ?? "", email: json["email"]?.string, language: json["language"]?.string)
    number = json["phone"]?.string.map(PhoneNumber.init(stored:))
    topics = Set(json["topics"]?.array?.compactMap(\.string) ?? [])
    if let lat = json["lat"]?.double, let lon = json["lon"]?.double { position = Coordinate(lenient: lat, lon: lon) }
  }
}
