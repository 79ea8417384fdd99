@testable import TocsinCare

/// The rule that decides from a patient's fixes when they have left or entered a safe zone.
@Suite struct RuleTests {
  /// Some fixes and what the rule makes of them, both in the notation of `judge(_:in:)`.
  struct Walk: Sendable {
    let fixes: String
    let verdicts: String
  }

  private static let home = zone(1, "Home", radius: 100)
  private static let town = zone(2, "Town", radius: 1000)
  private static let park = zone(3, "Park", radius: 100, at: 600)

  private static let usualAccuracy = 5.0
  private static let usualSecondsBetweenFixes = 120.0

  private static func zone(_ id: Int64, _ name: String, radius: Double, at metres: Double = 0) -> SafeZone {
    SafeZone(id: SafeZone.ID(row: id), name: name, area: Area(circles: [Circle(east(metres), radius: radius)]))
  }

  /// Gives the rule one fix after another. Its state is stored and read back between them.
  /// - Parameter fixes: One word for each fix: `metres east/accuracy/seconds since the last`. The last two are optional.
  /// - Returns: One word for each fix. It is `late`, `held`, or `.` for no change. Otherwise it has `ALARM` if the
  ///   patient has come to be in no zone, `-Name` for each zone that they left, and `+Name` for each that they entered.
  private func judge(_ fixes: String, in zones: [SafeZone] = [home]) throws -> String {
    var state = SafeZoneState()
    var time = Instant(milliseconds: 1_800_000_000_000)
    var verdicts: [String] = []
    for word in fixes.split(separator: " ") {
      let numbers = word.split(separator: "/").compactMap { Double($0) }
      let accuracy = numbers.dropFirst().first ?? Self.usualAccuracy
      let seconds = numbers.dropFirst(2).first ?? Self.usualSecondsBetweenFixes
      time = time + seconds
      state = try JSONCoding.decodeStored(JSONCoding.stored(state).bytes)

      switch state.judge(Fix(east(numbers[0]), accuracy: accuracy, time: time), in: zones) {
      case .late:
        verdicts.append("late")
      case .held:
        verdicts.append("held")
      case .judged(let change):
        let alarm = change.isAlarm ? "ALARM" : ""
        let left = change.left.map { "-\($0.name)" }.joined()
        let entered = change.entered.map { "+\($0.name)" }.joined()
        verdicts.append("\(alarm)\(left)\(entered)".nonEmpty ?? ".")
      }
    }
    return verdicts.joined(separator: " ")
  }

  @Test(arguments: [
    Walk(fixes: "0 149 151 400 120 99", verdicts: ". . ALARM-Home . . +Home"),
    Walk(fixes: "0 240/150 260/150", verdicts: ". . ALARM-Home"),
    Walk(fixes: "0 300 50/101 50/100", verdicts: ". ALARM-Home . +Home"),
    Walk(fixes: "800 900 0", verdicts: "ALARM . +Home"),
    Walk(fixes: "120 130/400 151", verdicts: ". . ALARM"),
    Walk(fixes: "0 300/5/600 0/5/-540", verdicts: ". ALARM-Home late"),
    Walk(fixes: "0 9000/5/10 0/5/10", verdicts: ". held ."),
    Walk(fixes: "0 9000/5/10 9020/5/10", verdicts: ". held ALARM-Home"),
    Walk(fixes: "0 9000/5/10 9000/5/0", verdicts: ". held held"),
    Walk(fixes: "0 900/5/10 1800/5/10", verdicts: ". held ALARM-Home"),
    Walk(fixes: "0 5000/5/60 -5000/5/60 0/5/60", verdicts: ". held held ."),
    Walk(fixes: "0 3000/4000/5 3000/5/5 0/5/5", verdicts: ". . held ."),
  ])
  func `one zone is left and entered by the rule`(walk: Walk) throws {
    #expect(try judge(walk.fixes) == walk.verdicts)
  }

  @Test func `an alarm is for being in no zone at all`() throws {
    let nested = [Self.home, Self.town]
    let apart = [Self.home, Self.park]

    #expect(try judge("0 400 1200 900 0", in: nested) == ". -Home ALARM-Town +Town +Home")
    #expect(try judge("0 2000", in: nested) == ". ALARM-Home-Town")
    #expect(try judge("0 600 300 350", in: apart) == ". -Home+Park ALARM-Park .")
  }

  @Test func `a small zone takes fixes of 50 m`() throws {
    let flat = Self.zone(1, "Flat", radius: 20)

    #expect(try judge("300 0/51 0/50", in: [flat]) == "ALARM . +Flat")
  }

  @Test func `a polygon takes fixes as vague as it is large`() throws {
    let corners = [
      campus.moved(north: -200, east: -200),
      campus.moved(north: -200, east: 200),
      campus.moved(north: 200, east: 200),
      campus.moved(north: 200, east: -200),
    ]
    let yard = SafeZone(id: SafeZone.ID(row: 1), name: "Yard", area: Area(polygons: Polygon.pieces([corners])))

    #expect(try judge("0 249 251 0/230 0/220", in: [yard]) == ". . ALARM-Yard . +Yard")
  }
}
