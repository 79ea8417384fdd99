/// A connection that could not be made or has broken, in words.
package struct NetworkError: Error, CustomStringConvertible {
  package let description: String

  package init(_ description: String) { self.description = description }
}
