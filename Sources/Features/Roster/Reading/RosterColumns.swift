import TocsinFormats
import TocsinSupport

/// The columns of a roster, and the headings under which offices write them.
enum RosterColumns {
  /// Case, accents, spaces and punctuation make no difference.
  static let headings: [String: [String]] = [
    "id": [
      "external id", "person id", "user id", "unique id", "student id", "student number", "student no", "employee id",
      "employee number", "employee no", "staff id", "staff number", "member id", "resident id", "id number", "emplid",
      "identifier", "identificador", "matrícula", "número de matrícula", "expediente", "expedient", "nia", "niu",
      "código", "codi",
    ],
    "name": [
      "full name", "display name", "student name", "employee name", "nombre completo", "nombre y apellidos",
      "apellidos y nombre", "nom complet", "nom i cognoms", "cognoms i nom",
    ],
    "first_name": ["first", "given name", "forename", "nombre", "nom"],
    "last_name": [
      "last", "surname", "family name", "apellidos", "apellido", "primer apellido", "apellido 1", "cognoms", "cognom",
    ],
    "email": [
      "mail", "email address", "primary email", "work email", "campus email", "correo", "correo electrónico", "correu",
      "correu electrònic", "adreça electrònica",
    ],
    "mobile": [
      "mobile phone", "mobile number", "mobile no", "cell", "cell phone", "cell phone number", "cell number", "sms",
      "móvil", "teléfono móvil", "celular", "mòbil", "telèfon mòbil",
    ],
    "phone": [
      "phone number", "phone no", "telephone", "telephone number", "tel", "teléfono", "tfno", "tlf", "telèfon",
    ],
    "language": ["lang", "locale", "preferred language", "idioma", "lengua", "llengua"],
    "topics": ["topic", "groups", "group", "tags", "temas", "grupos", "grupo", "temes", "grups", "grup"],
    "lat": ["latitude", "latitud"],
    "lon": ["lng", "long", "longitude", "longitud"],
  ]

  /// Reads a list such as `id:DNI,phone:Contact 1`.
  static func named(in field: Field?) throws(Problem) -> [String: String] {
    try field.read { list throws(Problem) in try list.namedColumns(among: headings.keys.sorted()) } ?? [:]
  }

  /// The parts of a listing for which a file has no column.
  static func missingParts(in found: [String: String]) -> [Listing.Part] {
    Listing.Part.allCases.filter { part in
      let columns: [String] =
        switch part {
        case .email: ["email"]
        case .number: ["mobile", "phone"]
        case .language: ["language"]
        case .topics: ["topics"]
        case .position: ["lat", "lon"]
        }
      return columns.allSatisfy { found[$0] == nil }
    }
  }
}
