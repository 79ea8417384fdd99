/// An index that finds, among many things with a range of latitudes, those near a latitude.
///
/// It cuts their whole range into bands of one height, and lists for each band the things that reach into it.
struct Bands: Sendable {
  /// A range of no height counts as this many degrees, so that nothing is divided by zero.
  private static let smallestHeight = 1e-9
  /// There is at most one band for this many things.
  private static let fewestThingsPerBand = 4.0

  private let south: Double
  private let bandsPerDegree: Double
  /// For each band, the positions of its things in the list that was given.
  private var members: [[Int32]]

  init(_ spans: [ClosedRange<Double>]) {
    south = spans.lazy.map(\.lowerBound).min() ?? 0
    let north = spans.lazy.map(\.upperBound).max() ?? 0
    let height = max(Self.smallestHeight, north - south)
    // Tall things reach into many bands. With fewer bands for them, the index keeps to a few entries for each thing.
    let summedHeights = spans.reduce(0) { sum, span in sum + span.upperBound - span.lowerBound }
    let thingsAtEachLatitude = summedHeights / height
    let thingsPerBand = max(Self.fewestThingsPerBand, thingsAtEachLatitude / 2)
    let bandCount = 1 + Int(Double(spans.count) / thingsPerBand)
    members = Array(repeating: [], count: bandCount)
    bandsPerDegree = Double(bandCount) / height
    for (index, span) in spans.enumerated() {
      for band in band(at: span.lowerBound)...band(at: span.upperBound) {
        members[band].append(Int32(index))
      }
    }
  }

  /// The things that may reach a latitude.
  subscript(lat: Double) -> [Int32] { members[band(at: lat)] }

  /// Whether `test` holds for a thing that may lie in the range. It may be asked about one thing several times.
  func contains(from south: Double, to north: Double, where test: (Int) -> Bool) -> Bool {
    for band in band(at: south)...band(at: north) {
      for member in members[band] where test(Int(member)) {
        return true
      }
    }
    return false
  }

  private func band(at lat: Double) -> Int {
    let degreesFromSouth = max(0, lat - south)
    return min(members.count - 1, Int(degreesFromSouth * bandsPerDegree))
  }
}
