import TocsinGeo

/// What one fix, taken by itself, says about some zones.
struct Placement {
  /// Metres by which even a sharp fix may be wrong. A fix that is no vaguer than this is sharp.
  static let margin = 50.0
  /// Metres that are taken off the margin, so that a fix exactly on it counts as outside.
  private static let rounding = 0.01

  let fix: Fix
  let zones: [SafeZone]
  /// The zones that the fix shows the person to be in.
  let inside: [SafeZone]
  /// The zones that the fix shows them to be out of. Of any other zone it says nothing.
  let outside: [SafeZone]

  init(_ fix: Fix, among zones: [SafeZone]) {
    self.fix = fix
    self.zones = zones
    inside = zones.filter { $0.area.contains(fix.position) && fix.accuracy <= max(Self.margin, $0.area.equalRadius) }
    outside = zones.filter { !$0.area.touches(fix.position, within: max(Self.margin, fix.accuracy) - Self.rounding) }
  }

  /// Whether the fix is good enough to say where the person is.
  var isGood: Bool { fix.isSharp || !inside.isEmpty || outside.count == zones.count }

  /// Whether the middle of the fix lies in a zone, however vague it is.
  var pointsInside: Bool { zones.contains { $0.area.contains(fix.position) } }

  /// Whether the middle of the fix lies beyond the margin of every zone, however vague it is.
  var pointsOutside: Bool { !zones.contains { $0.area.touches(fix.position, within: Self.margin) } }

  /// Metres to the nearest of the zones that the fix is out of.
  var metresOutside: Double { outside.compactMap { $0.area.offset(of: fix.position)?.metres }.min() ?? 0 }

  /// Whether the fix is out by twice its accuracy.
  var isFarOutside: Bool { metresOutside >= 2 * fix.accuracy }
}

extension Fix {
  var isSharp: Bool { accuracy <= Placement.margin }
}
