/// One table for each source. The words for a test are in `TestVocabulary`, with one table for each language.
extension Marker {
  static let all =
    cap + nationalWeatherService + emergencyAlertSystem + canada + meteoAlarm + germany + usgs + headlines

  private static let cap = [
    Marker(.end, .field("responseType", is: "allclear")),
    // An earthquake is always in the past.
    Marker(.end, .messageType("update").and(.field("urgency", is: "past")).unless(.field("event", is: "earthquake"))),
  ]

  private static let nationalWeatherService = [
    Marker(.start, .anyVTEC(\.action, is: "new", "exa", "exb", "ext")),
    Marker(.rise, .parameter("damagethreat", holds: "catastrophic", "destructive")),
    Marker(.replacement, .anyVTEC(\.action, is: "upg").and(.everyVTEC(\.action, is: "can", "exp", "upg"))),
    Marker(.replacement, .headline(has: "has been replaced $")),
    Marker(.end, .everyVTEC(\.action, is: "can", "exp")),
    Marker(.test, .everyVTEC(\.productClass, is: "t")),
    Marker(.possibleTest, .anyVTEC(\.productClass, is: "t")),
  ]

  /// The codes of the weekly, the monthly and the national test, and of a demonstration.
  private static let emergencyAlertSystem = [
    Marker(.test, .eventCode("same", is: "rwt", "rmt", "npt", "dmo"))
  ]

  private static let canada = [
    Marker(.start, .parameter("alert_location_status", holds: "active")),
    Marker(.replacement, .parameter("alert_location_status", holds: "transitioned")),
    Marker(.end, .parameter("alert_location_status", holds: "ended")),
    Marker(.test, .eventCode("profile:cap-cp:event:0.4", is: "testmessage")),
  ]

  private static let meteoAlarm = [
    Marker(.end, .parameter("awareness_level", holds: "green")),
    // An index gives the colour only in its title. A "Green River" in flood is no colour.
    Marker(
      .end,
      .headline(startsWith: "green").and(.headline(has: "warning issued for"))
        .unless(.field("severity", is: "severe", "extreme"))),
  ]

  private static let germany = [
    Marker(.end, .headline(has: "^ entwarnung $").and(.headline(startsWith: "entwarnung")))
  ]

  /// An earthquake that is deleted, or that turns out to be a blast.
  private static let usgs = [
    Marker(.end, .field("usgs-status", is: "deleted")),
    Marker(.end, Sign { $0.info.word("usgs-type").map { $0 != "earthquake" } ?? false }),
  ]

  /// Feeds with no codes tell an end in the title alone. "Classes - cancelled" is a warning, and so is a title which
  /// also says that something is in force.
  private static let headlines = [
    Marker(
      .end,
      .headline(endsWithClause: "ended", "terminé", "terminée", "finalizado", "finalizada", "aufgehoben")
        .unless(inForce)),
    Marker(
      .end,
      .headline(
        has: "warning ended $", "watch ended $", "advisory ended $", "statement ended $", "alert ended $"
      ).unless(inForce)),
  ]

  private static let inForce = Sign.headlineHasSeveralSubjects.or(.field("responseType", is: "evacuate")).or(
    .headline(
      has: "in effect", "in force", "remains", "continues", "upgraded", "replaces", "evacuate", "now", "en vigueur"))
}
