@testable import Care

@Suite struct RuleTests {
  private static func zone(_ id: Int64, _ name: String, radius: Double, at metres: Double = 0) -> SafeZone {
    SafeZone(id: id, name: name, area: Area(circles: [Circle(east(metres), radius: radius)]))
  }

  private static let home = zone(1, "Home", radius: 100), town = zone(2, "Town", radius: 1000),
    park = zone(3, "Park", radius: 100, at: 600)

  /// Fixes are `metres/accuracy/seconds since the last`, and the answer has a word for each. The watch is stored and
  /// read back between them.
  private func story(_ fixes: String, in zones: [SafeZone] = [home]) -> String {
    var (watch, time) = (Watch(), Instant(milliseconds: 1_800_000_000_000))
    return fixes.split(separator: " ").map { word in
      let numbers = word.split(separator: "/").compactMap { Double($0) }
      time = time + (numbers.count > 2 ? numbers[2] : 120)
      watch = Watch(stored: watch.stored)
      switch watch.judge(Fix(east(numbers[0]), accuracy: numbers.count > 1 ? numbers[1] : 5, time: time), in: zones) {
      case .late: return "late"
      case .held: return "held"
      case .judged(let change):
        return
          ((change.isAlarm ? ["ALARM"] : []) + change.left.map { "-" + $0.name } + change.entered.map { "+" + $0.name })
          .joined().nonEmpty ?? "."
      }
    }.joined(separator: " ")
  }

  @Test(arguments: [
    ("0 149 151 400 120 99", ". . ALARM-Home . . +Home"), ("0 240/150 260/150", ". . ALARM-Home"),
    ("0 300 50/101 50/100", ". ALARM-Home . +Home"), ("800 900 0", "ALARM . +Home"), ("120 130/400 151", ". . ALARM"),
    ("0 300/5/600 0/5/-540", ". ALARM-Home late"), ("0 9000/5/10 0/5/10", ". held ."),
    ("0 9000/5/10 9020/5/10", ". held ALARM-Home"),
    ("0 9000/5/10 9000/5/0", ". held held"), ("0 900/5/10 1800/5/10", ". held ALARM-Home"),
    ("0 5000/5/60 -5000/5/60 0/5/60", ". held held ."),
    ("0 3000/4000/5 3000/5/5 0/5/5", ". . held ."),
  ])
  func `one zone is left and entered by the rule`(fixes: String, expected: String) { #expect(story(fixes) == expected) }

  @Test func `an alarm is for being in no zone at all`() {
    #expect(story("0 400 1200 900 0", in: [Self.home, Self.town]) == ". -Home ALARM-Town +Town +Home")
    #expect(story("0 2000", in: [Self.home, Self.town]) == ". ALARM-Home-Town")
    #expect(story("0 600 300 350", in: [Self.home, Self.park]) == ". -Home+Park ALARM-Park .")
  }

  @Test func `a small zone takes fixes of 50 m, and a polygon those as vague as it is large`() throws {
    #expect(story("300 0/51 0/50", in: [Self.zone(1, "Flat", radius: 20)]) == "ALARM . +Flat")
    let corners = [(-200.0, -200.0), (-200, 200), (200, 200), (200, -200)].map { campus.moved(north: $0, east: $1) }
    let yard = SafeZone(id: 1, name: "Yard", area: Area(polygons: Polygon.pieces([corners])))
    #expect(story("0 249 251 0/230 0/220", in: [yard]) == ". . ALARM-Yard . +Yard")
  }

  @Test func `time zones agree with the system's, also beyond their tables`() async throws {
    let script = """
      import datetime, zoneinfo
      for name in "Europe/Madrid America/St_Johns Australia/Lord_Howe Asia/Kolkata America/Nuuk Europe/Dublin America/Santiago".split():
          for start in 1798761600, 2240524800:
              for time in range(start, start + 366 * 86400, 23 * 3600):
                  print(name, time, int(datetime.datetime.fromtimestamp(time, zoneinfo.ZoneInfo(name)).utcoffset().total_seconds()))
      """
    let rows = try await Program.run("python3", "-c", script).output.split(separator: "\n").map {
      $0.split(separator: " ")
    }
    let wrong = rows.filter {
      NamedTimeZone(named: String($0[0]))?.offset(at: .epoch + (Double($0[1]) ?? 0)) != Int($0[2])
    }
    #expect(rows.count > 5000 && wrong.prefix(3) == [])
    let (madrid, day) = try (#require(NamedTimeZone(named: "Europe/Madrid")), #require(Day("2027-03-28")))
    #expect(madrid.start(of: day + 1).seconds(since: madrid.start(of: day)) == 23 * 3600 && day.weekday == 6)
  }
}
