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
      "código", "codi", "nº matrícula", "n matrícula", "núm matrícula", "nº expediente", "n expediente",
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
      "correu electrònic", "adreça electrònica", "email 1", "university email", "school email", "student email",
      "correo institucional",
    ],
    "mobile": [
      "mobile phone", "mobile number", "mobile no", "cell", "cell phone", "cell phone number", "cell number", "sms",
      "móvil", "teléfono móvil", "celular", "mòbil", "telèfon mòbil", "mobile phone number", "tel móvil", "tfno móvil",
      "tel mòbil",
    ],
    "phone": [
      "phone number", "phone no", "telephone", "telephone number", "tel", "teléfono", "tfno", "tlf", "telèfon",
      "phone 1", "primary phone", "teléfono 1",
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

  /// What to say if a file has no column of addresses or numbers, or has one under an unknown heading.
  static func notes(on found: [String: String], ignoring ignored: [String]) -> [String] {
    let missing = missingParts(in: found)
    let signs: [(part: Listing.Part, column: String, words: [String])] = [
      (.email, "email", ["mail", "corre"]), (.number, "phone", ["phone", "tel", "mobil", "movil", "cell"]),
    ]
    var notes: [String] = []
    if signs.allSatisfy({ missing.contains($0.part) }) {
      notes.append("The file has no column of addresses or numbers, so it gives no way to reach anyone.")
    }
    for sign in signs where missing.contains(sign.part) {
      guard let heading = ignored.first(where: { sign.words.contains(where: $0.folded.contains) }) else { continue }
      notes.append("No column is read as `\(sign.column)`. If \(heading.quoted) is that, name it with `columns`.")
    }
    return notes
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
