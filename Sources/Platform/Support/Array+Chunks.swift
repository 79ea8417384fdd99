extension Array {
  /// Consecutive runs of at most `size` elements.
  @inlinable package func chunks(of size: Int) -> [ArraySlice<Element>] {
    stride(from: 0, to: count, by: size).map { start in
      let end = Swift.min(start + size, count)
      return self[start..<end]
    }
  }
}
