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
  ///   The word `wait` lets a wait run out.
  /// - Returns: One word for each. It is `?` while a wait lasts, or `.` for no change. Otherwise it has `ALARM` if the
  ///   patient has come to be in no zone, `WAS` for an absence that ended as it was noticed, `-Name` for each zone that
  ///   they left, and `+Name` for each that they entered.
  private func judge(_ fixes: String, in zones: [SafeZone] = [home]) throws -> String {
    var state = SafeZoneState()
    var time = Instant(milliseconds: 1_800_000_000_000)
    var verdicts: [String] = []
    for word in fixes.split(separator: " ") {
      state = try JSONCoding.decodeStored(JSONCoding.stored(state).bytes)
      var change = SafeZoneState.Change()
      if word == "wait" {
        state.endWait(in: zones)
      } else {
        let numbers = word.split(separator: "/").compactMap { Double($0) }
        time = time + (numbers.dropFirst(2).first ?? Self.usualSecondsBetweenFixes)
        let fix = Fix(east(numbers[0]), accuracy: numbers.dropFirst().first ?? Self.usualAccuracy, time: time)
        change = state.judge(fix, in: zones, receivedAt: time)
      }
      var verdict = change.endedAbsence?.isTold == false ? "WAS" : ""
      if let absence = state.absence, !absence.isTold {
        verdict += "ALARM" + zones.filter { absence.left.contains($0.id) }.map { "-\($0.name)" }.joined()
        state.absence?.toldAt = time
      }
      verdict += change.left.map { "-\($0.name)" }.joined() + change.entered.map { "+\($0.name)" }.joined()
      verdicts.append(verdict.nonEmpty ?? (state.wait == nil ? "." : "?"))
    }
    return verdicts.joined(separator: " ")
  }

  @Test(arguments: [
    Walk(fixes: "0 149 151 400 120 99", verdicts: ". . ALARM-Home . . +Home"),
    Walk(fixes: "0 300 50/101 50/100", verdicts: ". ALARM-Home . +Home"),
    Walk(fixes: "800 900 0", verdicts: "ALARM . +Home"),
    Walk(fixes: "120 130/400 151", verdicts: ". . ALARM"),
    // Walking pace, a pause of 90 s, and ten minutes before a vague fix far away leave no doubt.
    Walk(fixes: "90 160/5/30", verdicts: ". ALARM-Home"),
    Walk(fixes: "0 900/50/90", verdicts: ". ALARM-Home"),
    Walk(fixes: "0 2110/1000/600", verdicts: ". ALARM-Home"),
    // A jump home ends no alarm until a further fix agrees.
    Walk(fixes: "0 6000/5/600 0/5/10 5/5/10", verdicts: ". ALARM-Home . +Home"),
    Walk(fixes: "0 6000/5/600 0/5/10 6000/5/10", verdicts: ". ALARM-Home . ."),
  ])
  func `one zone is left and entered by the rule`(walk: Walk) throws {
    #expect(try judge(walk.fixes) == walk.verdicts)
  }

  @Test(arguments: [
    Walk(fixes: "80 160/5/30 0/5/30", verdicts: ". ? ."),
    Walk(fixes: "0 900/50/89 0/100/30", verdicts: ". ? ."),
    Walk(fixes: "0 900/51/599 wait", verdicts: ". ? ALARM-Home"),
    Walk(fixes: "0 2000/1000/600 wait", verdicts: ". ? ALARM-Home"),
    Walk(fixes: "0 9000/5/100 wait", verdicts: ". ? ALARM-Home"),
    // Neither a vague fix inside nor a sharp one in the margin takes it back.
    Walk(fixes: "0 300/5/30 0/101/30 120/5/30 wait", verdicts: ". ? ? ? ALARM-Home"),
    // A sharp fix confirms it from 20 m further out.
    Walk(fixes: "0 300/5/30 319/5/30 321/5/30", verdicts: ". ? ? ALARM-Home"),
    Walk(fixes: "0 300/5/30 500/60/30", verdicts: ". ? ?"),
    Walk(fixes: "0 900/5/10 1800/5/10", verdicts: ". ? ALARM-Home"),
    // The times of later fixes end it: after 120 s, or after 300 s for a vague fix close by.
    Walk(fixes: "0 300/5/30 300/5/60 300/5/60 300/5/1", verdicts: ". ? ? ? ALARM-Home"),
    Walk(fixes: "0 260/150 260/150/300 260/150/1", verdicts: ". ? ? ALARM-Home"),
    Walk(fixes: "0 260/150 0/5/300", verdicts: ". ? ."),
    Walk(fixes: "0 300/5/30 0/5/121", verdicts: ". ? WAS+Home"),
  ])
  func `a doubtful exit waits`(walk: Walk) throws {
    #expect(try judge(walk.fixes) == walk.verdicts)
  }

  @Test func `a return by vague fixes ends no alarm, and arms the next exit`() throws {
    #expect(try judge("0 600 5/150/600 600") == ". ALARM-Home . ALARM-Home")
    #expect(try judge("0 600 5/150 600") == ". ALARM-Home . .")
    #expect(try judge("0 600 5/1500 5/1500/600 600") == ". ALARM-Home . . ALARM-Home")
    #expect(try judge("0 600 5/1500 600") == ". ALARM-Home . .")
  }

  @Test func `an alarm is for being in no zone at all`() throws {
    let nested = [Self.home, Self.town]
    let apart = [Self.home, Self.park]

    #expect(try judge("0 400 1200 900 0", in: nested) == ". -Home ALARM-Town +Town +Home")
    #expect(try judge("0 2000", in: nested) == ". ALARM-Home-Town")
    #expect(try judge("0 400/5/30 0/5/30 400/5/30 400/5/30", in: nested) == ". . . . -Home")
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
