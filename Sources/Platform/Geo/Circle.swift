package struct Circle: Equatable, Sendable {
  package let centre: Coordinate
  /// The radius in metres.
  package let radius: Double

  package init(_ centre: Coordinate, radius: Double) {
    self.centre = centre
    self.radius = radius
  }
}
