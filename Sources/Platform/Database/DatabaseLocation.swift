/// Where the data lives.
package enum DatabaseLocation: Sendable, Equatable {
  case sqlite(path: String)
  case postgres(url: String)

  package static func isPostgres(_ setting: String) -> Bool {
    setting.hasPrefix("postgres://") || setting.hasPrefix("postgresql://")
  }

  package var dialect: Dialect {
    switch self {
    case .sqlite: .sqlite
    case .postgres: .postgres
    }
  }
}
