import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

/// Where a patient is expected to be and when: their zones and their journeys.
struct Routine {
  /// One journey on one day.
  struct Trip {
    let journey: Journey
    let span: Range<Instant>

    func isFinished(by tracker: Tracker) -> Bool {
      tracker.zones.lastInside[journey.zone].map { $0 >= span.lowerBound } ?? false
    }
  }

  let zones: [SafeZone]
  let journeys: [Journey]
  private let timeZone: NamedTimeZone

  init(of patient: Patient, in transaction: AppTransaction) throws {
    zones = try transaction.safeZones.all(of: patient.id)
    journeys = try transaction.journeys.all(of: patient.id)
    timeZone = patient.person.timeZone
  }

  func zones(_ ids: [SafeZone.ID]) -> [SafeZone] {
    zones.filter { ids.contains($0.id) }
  }

  /// The zones that count for a tracker at some time. A journey's goal counts while the journey lasts.
  func zones(for tracker: Tracker, at time: Instant) -> [SafeZone] {
    let kept = tracker.zones.keptZones + trips(at: time).map(\.journey.zone)
    return zones.filter { kept.contains($0.id) || $0.hours?.include(time, in: timeZone) ?? true }
  }

  /// The journey that a tracker is expected to be on, and has not finished.
  func trip(of tracker: Tracker, at time: Instant) -> Trip? {
    trips(at: time).first { !$0.isFinished(by: tracker) }
  }

  /// The trips whose latest arrival lies after `start`, up to `now`.
  func trips(endingAfter start: Instant, upTo now: Instant) -> [Trip] {
    trips(around: now).filter { start < $0.span.upperBound && $0.span.upperBound <= now }
  }

  /// The next time at which the hours of a zone or a journey start or end.
  func nextChange(after now: Instant) -> Instant? {
    let hours = zones.compactMap(\.hours) + journeys.map(\.hours)
    let spans = hours.flatMap { $0.spans(around: now, in: timeZone) }
    return spans.flatMap { [$0.lowerBound, $0.upperBound] }.filter { $0 > now }.min()
  }

  private func trips(at time: Instant) -> [Trip] {
    trips(around: time).filter { $0.span.contains(time) }
  }

  private func trips(around time: Instant) -> [Trip] {
    journeys.flatMap { journey in
      journey.hours.spans(around: time, in: timeZone).map { Trip(journey: journey, span: $0) }
    }
  }
}
