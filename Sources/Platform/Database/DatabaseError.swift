/// What went wrong in the store.
package enum DatabaseError: Error, CustomStringConvertible {
  /// The database is down, full or busy: the same work may succeed later.
  case unavailable(String)
  /// Another transaction got there first: the same work may succeed at once.
  case contended(String)
  /// A stored value does not have the shape that it must have. The transaction itself can go on.
  case damaged(String)
  case failed(String)

  package var description: String {
    switch self {
    case .unavailable(let reason), .contended(let reason), .damaged(let reason), .failed(let reason): reason
    }
  }
}
