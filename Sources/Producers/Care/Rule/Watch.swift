import TocsinFormats
import TocsinGeo
import TocsinSupport

/// The safe-zone rule for one person: it takes fixes and says what they mean. docs/care.md states it in words.
struct Watch: Sendable {
  enum Judgement {
    /// Older than the newest fix.
    case late
    /// Too fast to believe until the next fix confirms it.
    case held
    case judged(Change)
  }

  struct Change {
    var left: [SafeZone] = [], entered: [SafeZone] = []
    /// Whether the person has just come to be in no zone.
    var isAlarm = false
    /// Whether the fix was sharp enough to say where the person is.
    var isGood = false
  }

  private static let margin = 50.0, topSpeed = 70.0

  /// The newest fix that was believed.
  private(set) var newest: Fix?
  /// Where jumps are measured from. A vague fix that agrees with it only moves its time on.
  private var anchor: Fix?
  private var suspect: Fix?
  /// Whether the person is inside each zone. One that is missing is unknown.
  var isInside: [Int64: Bool] = [:]
  /// Whether an alarm has been raised since the person was last in a zone.
  private(set) var isAway = false

  /// `zones` are those that are active at the time of the fix.
  mutating func judge(_ fix: Fix, in zones: [SafeZone]) -> Judgement {
    guard fix.time >= (suspect ?? newest ?? fix).time else { return .late }
    guard isBelievable(fix) else {
      suspect = fix
      return .held
    }
    (newest, suspect) = (fix, nil)
    if agreesVaguely(fix) { anchor?.time = fix.time } else { anchor = fix }

    var (change, verdicts) = (Change(), [Bool?]())
    isInside = isInside.filter { id, _ in zones.contains { $0.id == id } }
    for zone in zones {
      let verdict = Self.verdict(on: fix, in: zone.area)
      verdicts.append(verdict)
      guard let verdict else { continue }
      if isInside[zone.id] == !verdict { if verdict { change.entered.append(zone) } else { change.left.append(zone) } }
      isInside[zone.id] = verdict
    }
    change.isGood = fix.accuracy <= Self.margin || verdicts.contains(true) || verdicts.allSatisfy { $0 == false }
    if zones.isEmpty || isInside.values.contains(true) {
      isAway = false
    } else if !isAway, !change.left.isEmpty || isInside.count == zones.count {
      (isAway, change.isAlarm) = (true, true)
    }
    return .judged(change)
  }

  /// Dates the remembered fixes `now` at the latest, and returns whether that changed one.
  mutating func clampTimes(to now: Instant) -> Bool {
    var hasChanged = false
    for path in [\Watch.newest, \.anchor, \.suspect] where self[keyPath: path]?.time ?? now > now {
      self[keyPath: path]?.time = now
      hasChanged = true
    }
    return hasChanged
  }

  /// Nil if the fix shows neither inside nor outside.
  private static func verdict(on fix: Fix, in area: Area) -> Bool? {
    if area.contains(fix.position) { return fix.accuracy <= max(margin, area.equalRadius) ? true : nil }
    return area.touches(fix.position, within: max(margin, fix.accuracy) - 0.01) ? nil : false
  }

  private func agreesVaguely(_ fix: Fix) -> Bool {
    anchor.map {
      fix.accuracy > max(Self.margin, $0.accuracy) && $0.position.distance(to: fix.position) <= fix.accuracy
    } ?? false
  }

  private func isBelievable(_ fix: Fix) -> Bool {
    guard let anchor, !agreesVaguely(fix) else { return true }
    let distance = anchor.position.distance(to: fix.position)
    let reach = Self.topSpeed * max(1, fix.time.seconds(since: (suspect ?? anchor).time))
    guard let suspect, distance > reach else { return distance <= reach }
    // An app that sends the same fix twice confirms nothing.
    guard fix.time > suspect.time else { return false }
    // On a fast train every fix is a jump, and each goes further the same way.
    let turn = (anchor.position.bearing(to: suspect.position) - suspect.position.bearing(to: fix.position)).remainder(
      dividingBy: 360)
    return suspect.position.distance(to: fix.position) <= reach || abs(turn) < 20
  }
}

extension Watch {
  init(stored json: JSON?) {
    (newest, anchor, suspect) = (
      Fix(stored: json?["newest"]), Fix(stored: json?["anchor"]), Fix(stored: json?["suspect"])
    )
    for member in json?["inside"]?.members ?? [] { isInside[Int64(member.name) ?? 0] = member.value.bool }
    isAway = json?["away"]?.bool ?? false
  }

  var stored: JSON {
    [
      "newest": newest?.stored, "anchor": anchor?.stored, "suspect": suspect?.stored, "away": isAway,
      "inside": Dictionary(uniqueKeysWithValues: isInside.map { (String($0), $1) }),
    ]
  }
}

extension Fix {
  var stored: JSON {
    var stored = json
    stored["time"] = time.precise.json
    return stored
  }

  init?(stored json: JSON?) {
    guard let json, let lat = json["lat"]?.double, let lon = json["lon"]?.double,
      let position = Coordinate(lenient: lat, lon: lon),
      let time = json["time"]?.string.flatMap({ Instant(rfc3339: $0) })
    else { return nil }
    self.init(position, accuracy: json["accuracy"]?.double?.clamped(to: 0...4e7) ?? 0, time: time)
    (altitude, speed, heading, battery) = (
      json["altitude"]?.double, json["speed"]?.double, json["heading"]?.double,
      json["battery"]?.double?.clamped(to: 0...100)
    )
  }
}

extension Area {
  /// That of a circle with the same surface.
  fileprivate var equalRadius: Double {
    let outlines = polygons.map(\.shell.points).reduce(0.0) { sum, points in
      let scale = points[0].metresPerDegree
      let twice = zip(points, points.dropFirst()).reduce(0.0) {
        $0 + ($1.1.lon - $1.0.lon) * ($1.0.lat + $1.1.lat - 2 * points[0].lat)
      }
      return sum + abs(twice) / 2 * scale.north * scale.east
    }
    return circles.reduce(outlines / .pi) { $0 + $1.radius * $1.radius }.squareRoot()
  }
}
