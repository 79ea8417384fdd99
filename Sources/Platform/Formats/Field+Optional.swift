import TocsinSupport

extension Field? {
  /// Works as `map` does, for a reader that may refuse.
  package func read<Value>(_ reader: (Field) throws(Problem) -> Value) throws(Problem) -> Value? {
    guard let self else { return nil }
    return try reader(self)
  }
}

extension Optional {
  /// Works as `??` does, for a fallback that may refuse.
  package func orElse(_ fallback: @autoclosure () throws(Problem) -> Wrapped) throws(Problem) -> Wrapped {
    if let self { return self }
    return try fallback()
  }
}
