/// The hours of safe zones and the days of reports are on the patient's own clock.
@Suite struct LocalTimeTests {
  /// Whether Tocsin has the offset that a line gives, as `zone's name, Unix time, seconds ahead of UTC`.
  private func agrees(with line: Substring) -> Bool {
    let columns = line.split(separator: " ").map(String.init)
    guard columns.count == 3, let time = Double(columns[1]), let offset = Int(columns[2]) else { return false }
    return NamedTimeZone(named: columns[0])?.offset(at: .epoch + time) == offset
  }

  @Test func `time zones agree with the system's, also beyond their tables`() async throws {
    let script = """
      import datetime, zoneinfo
      for name in "Europe/Madrid America/St_Johns Australia/Lord_Howe Asia/Kolkata America/Nuuk Europe/Dublin America/Santiago".split():
          for start in 1798761600, 2240524800:
              for time in range(start, start + 366 * 86400, 23 * 3600):
                  print(name, time, int(datetime.datetime.fromtimestamp(time, zoneinfo.ZoneInfo(name)).utcoffset().total_seconds()))
      """
    let python = try await Program.run("python3", "-c", script)
    let lines = python.output.split(separator: "\n")

    let firstDisagreements = lines.filter { !agrees(with: $0) }.prefix(3)

    #expect(lines.count > 5000)
    #expect(firstDisagreements.isEmpty)
  }

  @Test func `the Sunday on which summer time begins has 23 hours`() throws {
    let madrid = try #require(NamedTimeZone(named: "Europe/Madrid"))
    let sunday = try #require(Day("2027-03-28"))

    let length = madrid.start(of: sunday + 1).seconds(since: madrid.start(of: sunday))

    #expect(length == 23 * CareTime.hour)
    #expect(sunday.weekday == 6)
  }
}
